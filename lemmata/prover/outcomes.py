"""An iteration's outcomes: its conjectures and its new hindsight, each with a difficulty."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lemmata.logic.scripts import script_text
from lemmata.prover.difficulty import ERROR, FAIL, REFUTED, Buckets, label
from lemmata.prover.results import Proof, SearchResult, Status

CONJECTURER = "model"
HINDSIGHT = "hindsight"
FIXED = "fixed"
SUBGOAL = "subgoal"
PAIR = "pair"
RETRY = "retry"


class Conjecture(NamedTuple):
    name: str
    statement: str
    source: str


@dataclass(frozen=True)
class Outcome:
    iteration: int
    name: str
    problem: str
    source: str
    status: Status
    difficulty: str
    # Of the search that it comes from.
    expansions: int
    proof: Proof | None
    counterexample: str | None = None

    def to_json(self) -> dict[str, Any]:
        proof = self.proof
        return {
            "iteration": self.iteration,
            "name": self.name,
            "problem": self.problem,
            "status": self.status,
            "source": self.source,
            "difficulty": self.difficulty,
            "hindsight": self.source == HINDSIGHT,
            "timed_out": self.status == "timeout",
            "expansions": self.expansions,
            "counterexample": self.counterexample,
            "logprob": proof and proof.logprob,
            "proof": proof and proof.script,
            "actions": proof and proof.actions,
            "proof_features": proof
            and {"length": len(proof.actions), "depth": proof.depth, "rules": proof.rules},
        }

    def to_table_row(self) -> dict[str, Any]:
        return {
            "iteration": self.iteration,
            "name": self.name,
            "statement": self.problem,
            "difficulty": self.difficulty,
            "source": self.source,
            "steps": self.proof and len(self.proof.actions),
            "proof": self.proof and script_text(self.proof.script),
        }


def refuted_outcomes(iteration: int, counterexamples: Mapping[str, str]) -> list[Outcome]:
    return [
        Outcome(
            iteration,
            f"refuted_{iteration}_{n}",
            each,
            CONJECTURER,
            "refuted",
            REFUTED,
            0,
            None,
            text,
        )
        for n, (each, text) in enumerate(counterexamples.items())
    ]


class Ranking(NamedTuple):
    outcomes: list[Outcome]
    thresholds: dict[str, float]


def rank(
    iteration: int,
    problems: Sequence[Conjecture],
    results: Sequence[SearchResult],
    proved_before: Container[str],
    buckets: Buckets,
    per_step: bool,
) -> Ranking:
    """Labels the conjectures, and the hindsight that is new, on the conjectures' thresholds.

    A problem has no result if time ran out before its search.
    """

    def score(proof: Proof) -> float:
        return proof.logprob / max(len(proof.actions), 1) if per_step else proof.logprob

    proved = {result.found.statement: result.found for result in results if result.found}
    hindsight: dict[str, tuple[Proof, SearchResult]] = {}
    for result in results:
        for proof in result.hindsight:
            if proof.statement not in proved and proof.statement not in proved_before:
                hindsight.setdefault(proof.statement, (proof, result))
    ranked = list(proved.values()) or [proof for proof, _ in hindsight.values()]
    thresholds = buckets.thresholds([score(proof) for proof in ranked])

    def outcome(name: str, source: str, proof: Proof | None, result: SearchResult) -> Outcome:
        if proof is None:
            status, difficulty = result.status, ERROR if result.status == "error" else FAIL
        else:
            status, difficulty = "proved", label(score(proof), thresholds)
        problem = proof.statement if proof and source == HINDSIGHT else result.statement
        return Outcome(
            iteration, name, problem, source, status, difficulty, result.expansions, proof
        )

    searched = {result.statement: result for result in results}
    outcomes = [
        outcome(name, source, searched[statement].found, searched[statement])
        for name, statement, source in problems
        if statement in searched
    ]
    outcomes += [
        outcome(f"hindsight_{iteration}_{number}", HINDSIGHT, proof, result)
        for number, (proof, result) in enumerate(hindsight.values())
    ]
    return Ranking(outcomes, thresholds)
