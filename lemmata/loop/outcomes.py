"""An iteration's outcomes: its conjectures and its new hindsight, each with a difficulty."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lemmata.loop.difficulty import ERROR, FAIL, Buckets, label
from lemmata.prover.results import Proof, SearchResult, Status

CONJECTURER = "model"
HINDSIGHT = "hindsight"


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
            "logprob": proof and proof.logprob,
            "proof": proof and proof.script,
            "actions": proof and proof.actions,
            "proof_features": proof
            and {"length": len(proof.actions), "depth": proof.depth, "rules": proof.rules},
        }


class Ranking(NamedTuple):
    outcomes: list[Outcome]
    thresholds: dict[str, float]


def rank(
    iteration: int,
    results: Sequence[SearchResult],
    proved_before: Container[str],
    buckets: Buckets,
    per_step: bool,
) -> Ranking:
    """Labels the conjectures, and the hindsight that is new, on the conjectures' thresholds."""

    def score(proof: Proof) -> float:
        return proof.logprob / max(len(proof.actions), 1) if per_step else proof.logprob

    proved = {result.statement: result.found for result in results if result.found}
    hindsight: dict[str, tuple[Proof, SearchResult]] = {}
    for result in results:
        for proof in result.hindsight:
            if proof.statement not in proved and proof.statement not in proved_before:
                hindsight.setdefault(proof.statement, (proof, result))
    ranked = list(proved.values()) or [proof for proof, _ in hindsight.values()]
    thresholds = buckets.thresholds([score(proof) for proof in ranked])

    def outcome(name: str, source: str, proof: Proof | None, result: SearchResult) -> Outcome:
        if proof is None:
            problem, status = result.statement, result.status
            difficulty = ERROR if status == "error" else FAIL
        else:
            problem, status, difficulty = proof.statement, "proved", label(score(proof), thresholds)
        return Outcome(
            iteration, name, problem, source, status, difficulty, result.expansions, proof
        )

    outcomes = [
        outcome(f"conjecture_{iteration}_{number}", CONJECTURER, result.found, result)
        for number, result in enumerate(results)
    ]
    outcomes += [
        outcome(f"hindsight_{iteration}_{number}", HINDSIGHT, proof, result)
        for number, (proof, result) in enumerate(hindsight.values())
    ]
    return Ranking(outcomes, thresholds)
