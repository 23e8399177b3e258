"""Proof tasks. A task's result depends only on its message and the weights that this names."""

from __future__ import annotations

import dataclasses
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from lemmata.logic.scripts import script_text
from lemmata.logic.theory import Theory, TheoryRecord
from lemmata.prover.results import SearchResult
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


@dataclass(frozen=True)
class Weights:
    """A checkpoint's bytes, which travel apart from tasks under their hash."""

    content: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @classmethod
    def of(cls, agent: Agent | None) -> Self | None:
        """None for the uniform policy, whose tasks need no torch."""
        return None if agent is None or agent.model is None else cls(agent.to_bytes())


@dataclass(frozen=True)
class Task:
    theory: TheoryRecord
    statements: list[str]
    settings: SearchSettings
    weights: str | None

    @classmethod
    def from_json(cls, message: dict[str, Any]) -> Self:
        return cls(**{**message, "settings": SearchSettings(**message["settings"])})

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def run(self, agent: Agent | None, seconds_left: float = math.inf) -> list[SearchResult]:
        """`agent` must be the one that `weights` names."""
        theory = Theory.from_record(self.theory)
        return search(theory, self.statements, self.settings, agent, seconds_left)

    def failed(self, reason: str) -> list[SearchResult]:
        return [SearchResult(statement, "error", error=reason) for statement in self.statements]


def make_tasks(
    theory: Theory,
    statements: Sequence[str],
    settings: SearchSettings,
    weights: Weights | None,
    size: int,
) -> list[Task]:
    """Splits the statements in order, whatever the number of workers."""
    record, digest = theory.record(), None if weights is None else weights.digest
    starts = range(0, len(statements), size)
    return [Task(record, list(statements[at : at + size]), settings, digest) for at in starts]


def rechecked(theory: Theory, result: SearchResult) -> SearchResult:
    """`result` if this process's kernel accepts all its proofs, and otherwise an error."""
    if (result.stop == "proved") != (result.found is not None):
        return result.as_error("the worker's verdict and its proof disagree")
    if result.found and result.found.statement != theory.canonical(result.statement):
        return result.as_error(f"the worker proved another statement, {result.found.statement}")
    claims = [(proof.statement, script_text(proof.script)) for proof in result.proofs()]
    refusal = next(filter(None, theory.calculus.check_proofs(claims)), None)
    return (
        result.as_error(f"a proof from the worker does not check: {refusal}") if refusal else result
    )
