"""Proof tasks. A task's result depends only on its message and the weights that this names."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Self, TypeVar

import msgspec

from lemmata._peano import InputError
from lemmata.logic.theory import NumberedLemma, Theory, TheoryRecord
from lemmata.prover.results import SearchResult
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

R = TypeVar("R", bound="Receipt")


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
        return None if agent is None or agent.network is None else cls(agent.to_bytes())


class Task(msgspec.Struct, frozen=True):
    theory: TheoryRecord
    lemmas: list[NumberedLemma]
    statements: list[str]
    settings: SearchSettings
    weights: str | None

    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()

    def run(self, agent: Agent | None, seconds_left: float = math.inf) -> list[SearchResult]:
        """`agent` must be the one that `weights` names."""
        theory = Theory.from_record(self.theory).with_lemmas(self.lemmas)
        return search(theory, self.statements, self.settings, agent, seconds_left)

    def time_limit(self) -> float:
        return len(self.statements) * (self.settings.timeout or math.inf)

    def failed(self, reason: str) -> list[SearchResult]:
        return [SearchResult(statement, "error", error=reason) for statement in self.statements]

    def split(self) -> list[Task]:
        return [msgspec.structs.replace(self, statements=[each]) for each in self.statements]


class Receipt(msgspec.Struct, frozen=True, kw_only=True):
    """What a worker's answer says for any kind of task. One that fails says nothing else."""

    failure: str | None = None
    # The task was not begun, and may be sent again at no cost.
    lacks_weights: bool = False
    seconds: Annotated[float, msgspec.Meta(ge=0, le=1e12)] = 0.0

    @staticmethod
    def of(reply: bytes) -> Receipt:
        """A malformed answer is left for the check of its content to name."""
        try:
            return read_reply(reply, Receipt)
        except InputError:
            return Receipt()


class Reply(Receipt, frozen=True):
    # One for each statement.
    results: list[SearchResult] = []


def read_reply(reply: bytes, kind: type[R]) -> R:
    try:
        return msgspec.json.decode(reply, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"the worker's answer is malformed: {error}") from error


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
    return [
        Task(record, theory.lemmas, list(statements[at : at + size]), settings, digest)
        for at in starts
    ]
