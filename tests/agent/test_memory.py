"""A device that runs out of memory, played by a model that refuses large batches."""

import numpy as np
import pytest
import torch
from conftest import taught

from lemmata import Agent, Theory
from lemmata._peano import collate
from lemmata.agent import batch, devices
from lemmata.agent.examples import Example, pack, unpack
from lemmata.agent.network import Network
from lemmata.agent.settings import Shape
from lemmata.agent.training import Trainer
from lemmata.cli.main import main
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

THEORY = Theory.load("nat-add")


def agent_with_room_for(tokens, network="transformer"):
    agent = Agent.create(THEORY, ["hard"], Shape(1, 2, 32, network), seed=0)

    def refuse(_module, inputs):
        if len(inputs[0]) > tokens:
            raise torch.OutOfMemoryError

    agent.network.transformer.embedding.register_forward_pre_hook(refuse)
    return agent


@pytest.fixture(scope="module")
def states():
    settings = SearchSettings(expansions=50)
    results = search(THEORY, list(new_conjectures(THEORY, None, 8, seed=0)), settings, None)
    steps = [
        (lesson.state, lesson.action)
        for result in results
        for lesson in taught(THEORY, result).lessons
    ]
    states = list(filter(None, THEORY.engine.encode_lessons(steps, settings.to_json())))
    assert sum(state.token_count for state in states) > 300
    return states


def test_a_search_batch_is_halved_and_gives_the_same_answer(states):
    whole, halved = (agent_with_room_for(n).judge(THEORY, "fp32") for n in (10**9, 100))
    for expected, found in zip(whole(collate(states)), halved(collate(states)), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_training_goes_on_in_parts(states):
    options = {"lr": 0.01, "batch_tokens": 4000, "replay_size": 1000, "precision": "fp32"}
    trainer = Trainer(agent_with_room_for(100).network, THEORY.engine, **options)
    trainer.remember(unpack(pack(Example(state, 1.0) for state in states)))
    first, *_, last = trainer.train(20, seed=0)
    assert last.value < first.value / 2


def test_conjectures_are_sampled_fewer_at_a_time():
    assert len(list(new_conjectures(THEORY, agent_with_room_for(100), 20, seed=0))) == 20


@pytest.mark.parametrize("network", ["transformer", "portable"])
def test_a_batch_in_parts_has_the_losses_of_the_whole(states, network):
    options = {"lr": 0.01, "batch_tokens": 4000, "replay_size": 1000, "precision": "fp32"}
    found = []
    for room in (10**9, 100):
        trainer = Trainer(agent_with_room_for(room, network).network, THEORY.engine, **options)
        trainer.remember(Example(state, n % 2) for n, state in enumerate(states))
        found.append([step[:2] for step in trainer.train(3, seed=0)])
    np.testing.assert_allclose(*found, rtol=1e-4)


def test_more_sequences_than_a_kernel_takes_are_attended_to_in_groups(states, monkeypatch):
    judge = agent_with_room_for(10**9).judge(THEORY, "fp32")
    expected = judge(collate(states))
    monkeypatch.setattr(batch, "_SEQUENCES_PER_GROUP", 3)
    layout = batch.Batch.of(collate(states), torch.device("cpu")).layout
    assert max(count for count, _ in layout.shapes) <= 3 < len(states)
    np.testing.assert_allclose(judge(collate(states)).logits, expected.logits, atol=1e-5)


@pytest.fixture
def failing_gpu(monkeypatch, tmp_path):
    """Gives a sound checkpoint, and a GPU that raises the error when a network is moved to it."""

    def install(error):
        def refuse(*_):
            raise error

        Agent.create(THEORY, ["hard"], Shape(1, 2, 32), seed=0).save(tmp_path / "0.pt")
        monkeypatch.setattr(devices, "count_gpus", lambda: 1)
        monkeypatch.setattr(Network, "to", refuse)
        return tmp_path / "0.pt"

    return install


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError("Tried to allocate 2 MiB"), RuntimeError("CUDA error: out of memory")],
)
def test_a_full_gpu_is_no_damaged_checkpoint(failing_gpu, capsys, error):
    assert main(["conjecture", "--agent", str(failing_gpu(error))]) == 1
    assert capsys.readouterr().err.startswith("error: the GPU has no memory left for the network")


def test_nor_is_a_broken_gpu(failing_gpu):
    with pytest.raises(RuntimeError, match=r"^CUDA error: busy"):
        Agent.load(failing_gpu(RuntimeError("CUDA error: busy")))


def test_on_a_gpu_attention_keeps_away_from_cudnn(monkeypatch):
    torch.backends.cuda.enable_cudnn_sdp(True)
    monkeypatch.setattr(devices, "count_gpus", lambda: 1)
    monkeypatch.setattr(Network, "to", lambda *_: None)
    Agent.create(THEORY, ["hard"], Shape(1, 2, 32), seed=0)
    assert not torch.backends.cuda.cudnn_sdp_enabled() and torch.backends.cuda.flash_sdp_enabled()
