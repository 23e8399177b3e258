"""How fast each part of the loop is, in this process."""

import dataclasses
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import torch

from lemmata.agent.agent import Agent
from lemmata.agent.batch import Layout
from lemmata.agent.devices import best_precision
from lemmata.agent.examples import Example
from lemmata.agent.inference import Promise, StateJudge, device_of, for_inference
from lemmata.agent.training import Trainer
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import Theory
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.lessons import with_lessons
from lemmata.prover.logprobs import with_logprobs
from lemmata.prover.results import Proof, SearchResult
from lemmata.prover.search import refutations, search
from lemmata.prover.settings import DEFAULT_TASK_SIZE, SearchSettings

# Rates count expansions of small steps, which alone compare with Minimo's.
PLAIN = SearchSettings(big_steps=False).without_harvest()
SMALL_STEPS = "agent.search.big_steps=false"
# Other processes take no part of it. A GPU's work is timed by the wall clock instead.
Timer = Callable[[], float]


class SearchProfile(NamedTuple):
    expansions_a_second: float
    # The rest is the engine's.
    model_share: float
    # Of the states; and of those, the ones that no other state of the batch shares.
    tokens_an_expansion: float
    computed_an_expansion: float
    tokens_a_model_second: float


def set_statements(theory: Theory) -> list[str]:
    return [each.text for path in theory.statement_sets for each in read_statements(path, theory)]


def hard_statements(theory: Theory) -> list[str]:
    """A task's worth of the statement sets, of those on which uniform search uses its budget."""
    results = search(theory, set_statements(theory), PLAIN, None)
    unproved = [result.statement for result in results if not result.found]
    return unproved[:DEFAULT_TASK_SIZE]


def false_statements(theory: Theory, count: int) -> list[str]:
    """On these even a trained agent uses its budget."""
    samples = list(new_conjectures(theory, None, 20 * count, seed=0))
    refuted = [result.statement for result in refutations(theory, samples) if result]
    return [statement for statement in refuted if len(statement.split()) >= 16][:count]


def profile_search(
    theory: Theory,
    agent: Agent | None,
    statements: Sequence[str],
    settings: SearchSettings = PLAIN,
    timer: Timer = time.process_time,
) -> SearchProfile:
    """A search of the usual length comes first, since that compiles kernels."""
    submit, model = StateJudge.submit, Counter[str]()

    def timed(judge: StateJudge, arrays: dict[str, Any]) -> Promise:
        started = timer()
        promise = submit(judge, arrays)
        model["nanoseconds"] += round(1e9 * (timer() - started))
        model.update(tokens=len(arrays["paths"]), computed=len(arrays["tokens"]))
        return promise

    search(theory, statements, dataclasses.replace(settings, expansions=PLAIN.expansions), agent)
    with patch.object(StateJudge, "submit", timed):
        started = timer()
        expansions = sum(each.expansions for each in search(theory, statements, settings, agent))
        seconds, judging = timer() - started, model["nanoseconds"] / 1e9
    tokens = model["tokens"]
    return SearchProfile(
        expansions / seconds,
        judging / seconds,
        tokens / expansions,
        model["computed"] / expansions,
        tokens and tokens / judging,
    )


def bare_tokens(agent: Agent) -> float:
    """Tokens a second through the transformer alone, on batches of 128 sequences of 32."""
    assert agent.network is not None
    network = agent.network.for_theory(agent.theory.engine)
    transformer = for_inference(network, best_precision()).transformer
    count, lengths = 128 * 32, np.full(128, 32)
    tokens = torch.randint(256, (count, 4), device=device_of(agent.network))
    layout = Layout.of(np.arange(count), lengths, tokens.device)
    with torch.inference_mode():
        transformer(tokens, layout)
        started = time.process_time()
        for _ in range(30):
            transformer(tokens, layout)
    return 30 * count / (time.process_time() - started)


def conjectures(agent: Agent) -> float:
    started = time.process_time()
    count = len(list(new_conjectures(agent.theory, agent, 4000, seed=0)))
    return count / (time.process_time() - started)


def hindsight(agent: Agent, statements: Sequence[str]) -> tuple[float, list[Proof]]:
    """Statements a second: harvested from uniform searches, minimised, checked, and then scored by
    the model. The searches themselves are not timed."""
    theory, harvesting = agent.theory, dataclasses.replace(PLAIN, max_hindsight=50)

    def beyond_searching(settings: SearchSettings) -> tuple[float, list[Proof]]:
        started = time.perf_counter()
        results = search(theory, statements, settings, None)
        seconds = time.perf_counter() - started - sum(result.seconds for result in results)
        return seconds, [proof for result in results for proof in result.hindsight]

    def once() -> tuple[float, list[Proof]]:
        seconds, proofs = beyond_searching(harvesting)
        started = time.process_time()
        with_logprobs(theory, proofs, PLAIN, agent.judge(theory, None))
        return seconds + time.process_time() - started, proofs

    seconds, proofs = min((once() for _ in range(3)), key=lambda pair: pair[0])
    return len(proofs) / (seconds - min(beyond_searching(PLAIN)[0] for _ in range(3))), proofs


def training(agent: Agent, proofs: Sequence[Proof], timer: Timer = time.process_time) -> float:
    """Examples a second. Each is a state with all its moves, and its value."""
    assert agent.network is not None
    engine, tokens, steps = agent.theory.engine, 10_000, 8
    found = SearchResult("", "exhausted", hindsight=list(proofs))
    checked = with_lessons(agent.theory, found, PLAIN.discount, print).hindsight
    lessons = [lesson for proof in checked for lesson in proof.lessons]
    encoded = engine.encode_lessons([(e.state, e.action) for e in lessons], PLAIN.to_json())
    examples = [Example(state, 1.0) for state in encoded if state]
    copies = 1 + 2 * tokens // sum(each.sequence.token_count for each in examples)
    trainer = Trainer(
        agent.network,
        engine,
        lr=1e-4,
        batch_tokens=tokens,
        replay_size=copies * len(examples),
        precision=best_precision(),
    )
    trainer.remember(examples * copies)
    list(trainer.train(2, seed=0))
    with patch.object(trainer, "_step", wraps=trainer._step) as step:
        started = timer()
        list(trainer.train(steps, seed=1))
        seconds = timer() - started
    return sum(len(call.args[0]) for call in step.call_args_list) / seconds
