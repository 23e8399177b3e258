"""What became of a statement in an iteration."""

from dataclasses import dataclass, field
from typing import Any

from lemmata.logic.scripts import Script
from lemmata.logic.statement import Statement
from lemmata.prover.results import Proof, Status

# The sources of outcomes that nobody proposed.
HINDSIGHT = "hindsight"
FIXED = "fixed"
PINNED = "pinned"


@dataclass(frozen=True)
class Outcome:
    iteration: int
    name: str
    # The statement as it was posed.
    problem: str
    statement: Statement = field(repr=False)
    source: str
    status: Status
    # Empty for a proved outcome that has not been scored yet.
    difficulty: str
    # Of the search that it comes from.
    expansions: int = 0
    found: Proof | None = field(default=None, repr=False)
    counterexample: str | None = field(default=None, repr=False)
    # The library's lemmas that its proof cites.
    lemmas: tuple[Statement, ...] = field(default=(), repr=False)
    # Worth a search: where its own was stuck, or what its theorem generalises to.
    suggestions: tuple[str, ...] = field(default=(), repr=False)

    @property
    def proof(self) -> Script | None:
        """The script's lines, with a nested list for each block."""
        return None if self.found is None else self.found.script

    @property
    def actions(self) -> list[str] | None:
        return None if self.found is None else self.found.actions

    @property
    def logprob(self) -> float | None:
        return None if self.found is None else self.found.logprob

    def to_json(self) -> dict[str, Any]:
        found = self.found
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
            "logprob": self.logprob,
            "proof": self.proof,
            "actions": self.actions,
            "proof_features": found
            and {"length": len(found.actions), "depth": found.depth, "rules": found.rules},
        }
