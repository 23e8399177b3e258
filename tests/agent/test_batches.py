"""However states are put into batches, they are judged alike."""

import numpy as np
import pytest
import torch

from lemmata import Agent, Theory
from lemmata._peano import Searches
from lemmata.agent.batch import halves
from lemmata.agent.inference import StateJudge
from lemmata.agent.settings import Shape
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.search import search
from lemmata.prover.settings import GPU_LANES, SearchSettings

THEORY = Theory.load("nat-mul")
STATEMENTS = list(new_conjectures(THEORY, None, 12, seed=0))


@pytest.fixture
def agent():
    return Agent.create(THEORY, ["hard"], Shape(2, 2, 32), seed=0)


def batches(judge, threads):
    searches = Searches(THEORY.engine, STATEMENTS, SearchSettings(expansions=60).to_json(), False)
    while (batch := searches.advance(threads)) is not None:
        yield batch
        searches.answer(*judge(batch))


def singly(batch):
    if len(batch["lengths"]) == 1:
        return [batch]
    return [single for half in halves(batch) for single in singly(half)]


def test_shared_beginnings_are_read_once_and_change_nothing(agent):
    judge = agent.judge(THEORY, "fp32")
    batch = max(batches(judge, 1), key=lambda batch: len(batch["lengths"]))
    assert len(batch["tokens"]) < len(batch["paths"])
    alone = zip(*map(judge, singly(batch)), strict=True)
    for together, apart in zip(judge(batch), alone, strict=True):
        np.testing.assert_allclose(together, np.concatenate(apart), atol=1e-5)


def test_lemmas_that_are_read_late_are_read_as_if_with_the_axioms(agent):
    rules = THEORY.with_lemmas([(3, "zero_add", THEORY.canonical("(= (+ z 'a) 'a)"))])
    settings = SearchSettings(big_steps=False).to_json()
    batch = Searches(rules.engine, ["(= (+ z (s z)) (* z z))"], settings, False).advance(1)
    assert batch["rules"].max() // 2 - 1 == rules.engine.encode_rules()[-1][0]
    at_once = StateJudge(agent.network, rules.engine, "fp32")(batch)
    np.testing.assert_allclose(agent.judge(rules, "fp32")(batch).logits, at_once.logits, atol=1e-5)


def test_bf16_is_close_to_fp32(agent):
    batch = next(batches(agent.judge(THEORY, "fp32"), 1))
    exact, rough = (agent.judge(THEORY, precision)(batch) for precision in ("fp32", "bf16"))
    assert 0 < np.abs(exact.logits - rough.logits).max() < 0.2 * exact.logits.std()


def test_the_engines_threads_do_not_change_a_batch(agent):
    judge = agent.judge(THEORY, "fp32")
    for one, many in zip(batches(judge, 1), batches(judge, 3), strict=True):
        np.testing.assert_equal(one, many)


def assert_lanes_are_tasks(agent, precision):
    def outcomes(statements, lanes):
        settings = SearchSettings(expansions=60, lanes=lanes, precision=precision)
        results = search(THEORY, statements, settings, agent)
        return [(result.statement, result.stop, result.expansions) for result in results]

    assert outcomes(STATEMENTS, GPU_LANES) == outcomes(STATEMENTS[:6], 1) + outcomes(
        STATEMENTS[6:], 1
    )


def test_lanes_take_turns_without_touching_each_other(agent):
    assert_lanes_are_tasks(agent, "fp32")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_answers_each_lane_in_time_and_agrees_with_the_processor(agent):
    assert_lanes_are_tasks(agent, "bf16")
    batch = next(batches(agent.judge(THEORY, "fp32"), 1))
    on_gpu = agent.judge(THEORY, "fp32")(batch)
    agent.network.cpu()
    agent.network.steps_trained += 1
    np.testing.assert_allclose(on_gpu.logits, agent.judge(THEORY, "fp32")(batch).logits, atol=1e-3)
