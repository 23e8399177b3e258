"""Proof search: the engine's searches in lockstep, with the agent answering their batches."""

from __future__ import annotations

import dataclasses
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import msgspec

from lemmata._peano import InputError, Searches
from lemmata.logic.lemmas import offers
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.logprobs import with_logprobs
from lemmata.prover.refutation import Hunt
from lemmata.prover.results import SearchResult, proofs_of, qualified, with_proofs
from lemmata.prover.settings import (
    DEFAULT_NODES,
    MAX_NODES,
    SearchSettings,
    require_loaded,
    require_seconds,
    require_seed,
)

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent
    from lemmata.agent.inference import Promise, StateJudge

_GLANCE = SearchSettings(timeout=0.05).without_harvest()


def prove(
    theory: Theory,
    statement: str,
    *,
    agent: Agent | None = None,
    nodes: int = DEFAULT_NODES,
    timeout: float | None = None,
    seed: int = 0,
    library: bool = True,
    refute: bool = True,
) -> SearchResult:
    """Searches for a proof within `nodes` expansions and `timeout` seconds.

    Without an agent the policy is uniform. `library` lets the proof cite the agent's lemmas, and
    `refute` looks for a counterexample too. Raises `InputError` for a statement that does not
    parse or type-check, and for an agent of another theory.
    """
    if not isinstance(nodes, int) or not 1 <= nodes <= MAX_NODES:
        raise InputError(f"nodes must be a whole number from 1 to {MAX_NODES}, not {nodes!r}")
    if timeout is not None:
        require_seconds(timeout)
    require_seed(seed)
    require_loaded(agent)
    theory.canonical(statement)
    settings = SearchSettings(expansions=nodes, timeout=timeout, seed=seed).without_harvest()
    rules = theory
    if agent is not None:
        agent.require_theory(theory)
        rules = theory.with_lemmas(offers(agent.lemmas_for(theory) if library else []))
    refuted = refutations(theory, [statement])[0] if refute else None
    return qualified(refuted or settle(rules, statement, settings, agent, refute), theory)


def refutations(theory: Theory, statements: Sequence[str]) -> list[SearchResult | None]:
    """A result for each statement that the tester refutes at once."""
    # Finding finite models takes longer than proving one easy statement.
    is_worth_a_glance = len(statements) == 1 and not theory.engine.has_datatypes()
    if is_worth_a_glance and search(theory, statements, _GLANCE, None)[0].found:
        return [None]
    evidence = Analyser(theory, _GLANCE).counterexamples(statements)
    return [
        None if text is None else SearchResult(statement, "refuted", counterexample=text)
        for statement, text in zip(statements, evidence, strict=True)
    ]


def settle(
    theory: Theory, statement: str, settings: SearchSettings, agent: Agent | None, refute: bool
) -> SearchResult:
    """Searches for a proof. If `refute`, a hunt for a counterexample shares the time limit."""
    if not refute:
        return search(theory, [statement], settings, agent)[0]
    hunt, limit = Hunt(theory, statement, settings), settings.timeout or math.inf
    return hunt.conclude(search(theory, [statement], settings, agent, limit, hunt.interrupts)[0])


def search(
    theory: Theory,
    statements: Sequence[str],
    settings: SearchSettings,
    agent: Agent | None,
    seconds_left: float = math.inf,
    interrupts: Callable[[], bool] = lambda: False,
) -> list[SearchResult]:
    """Searches for all the statements together.

    After `seconds_left`, or once `interrupts` says so, the rest are out of time.
    """
    if agent is not None and not agent.big_steps:
        settings = dataclasses.replace(settings, big_steps=False)
    judge = None if agent is None else agent.judge(theory, settings.precision)
    results = search_unscored(theory, statements, settings, judge, seconds_left, interrupts)
    proofs = [proof for result in results for proof in proofs_of(result)]
    rescored = iter(with_logprobs(theory, proofs, settings, judge))
    return [with_proofs(result, [next(rescored) for _ in proofs_of(result)]) for result in results]


def search_unscored(
    theory: Theory,
    statements: Sequence[str],
    settings: SearchSettings,
    judge: StateJudge | None,
    seconds_left: float = math.inf,
    interrupts: Callable[[], bool] = lambda: False,
) -> list[SearchResult]:
    """The same, but its proofs have no log-probability, which costs as much as a short search."""
    deadline = time.monotonic() + seconds_left
    size = math.ceil(len(statements) / settings.lanes) or 1
    lanes = [
        Searches(theory.engine, statements[at : at + size], settings.to_json(), judge is None)
        for at in range(0, len(statements), size)
    ]
    _advance_in_turns(lanes, judge, lambda: interrupts() or time.monotonic() >= deadline)
    reports = (msgspec.json.decode(lane.take_reports(), type=list[SearchResult]) for lane in lanes)
    return [result for report in reports for result in report]


def _advance_in_turns(
    lanes: Sequence[Searches], judge: StateJudge | None, is_over: Callable[[], bool]
) -> None:
    """While a GPU judges one lane's batch, the engine prepares another's."""
    turns: deque[tuple[Searches, Promise | None]] = deque((lane, None) for lane in lanes)
    while turns and not is_over():
        lane, promise = turns.popleft()
        if promise is not None:
            judgement = promise()
            lane.answer(logits=judgement.logits, values=judgement.values)
        batch = lane.advance(1 if judge is None else judge.engine_threads)
        if not lane.is_done():
            turns.append((lane, None if batch is None or judge is None else judge.submit(batch)))
