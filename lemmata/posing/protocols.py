"""What proposes conjectures and what sifts them, ours and a user's alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from lemmata.logic.lemmas import Lemma
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

# Of `n_conjectures`, for a source that names no `share`.
DEFAULT_SHARE = 0.2


@dataclass(frozen=True)
class Context:
    """What a source may look at."""

    theory: Theory
    agent: Agent
    # The lemmas on offer.
    library: Sequence[Lemma]
    # The statements that the run is aimed at: its open goals, or its fixed statements.
    goals: Sequence[Statement]
    # Of the iteration.
    number: int
    # It follows from the run's seed and the iteration.
    seed: int


class Source(Protocol):
    """It may also have a `share` of `n_conjectures`, and `observe(outcomes)`."""

    def propose(self, context: Context, count: int, /) -> Iterable[str | Statement]:
        """Its best first. They are read until `count` have passed the filters, so a generator may
        offer more at no cost."""


class Filter(Protocol):
    def __call__(self, statement: Statement, /) -> bool:
        """True to keep it."""
