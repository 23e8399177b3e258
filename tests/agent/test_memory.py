"""A device that runs out of memory, played by a model that refuses large batches."""

import numpy as np
import pytest
import torch
from conftest import taught

from lemmata import Agent, Theory
from lemmata._peano import collate
from lemmata.agent.examples import Example, pack, unpack
from lemmata.agent.settings import Shape
from lemmata.agent.training import Trainer
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

THEORY = Theory.load("nat-add")


def agent_with_room_for(tokens):
    agent = Agent.create(THEORY, ["hard"], Shape(1, 2, 32), seed=0)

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
