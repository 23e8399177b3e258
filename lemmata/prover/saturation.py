"""Proofs without induction, by saturating a theory's first-order premises."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from lemmata._peano import Saturation as EngineSaturation
from lemmata.logic.theory import Theory
from lemmata.prover.results import Proof


class Derived(NamedTuple):
    """A checked theorem, with the named lemmas that it needs. Each cites only those before it."""

    lemmas: list[tuple[str, Proof]]
    proof: Proof


class Saturation:
    """Works on all of `goals` at once, or with none only looks for laws.

    Its lemmas are named `name_prefix` and a number, and keep their names from call to call. What
    it proves depends only on the total work that it has been given.
    """

    def __init__(self, theory: Theory, goals: Sequence[str], name_prefix: str) -> None:
        self._engine = EngineSaturation(theory.engine, goals, name_prefix)

    def advance(self, work: int) -> list[Derived]:
        """The goals that so much more work proves. A unit takes about a microsecond."""
        return _decode(self._engine.advance(max(work, 0)))

    def is_done(self) -> bool:
        """Whether each goal is proved or given up. With no goals, whether no law is left."""
        return self._engine.is_done()

    def laws(self, count: int) -> list[Derived]:
        """At most `count` of the facts found so far, the most useful first."""
        return _decode(self._engine.laws(max(count, 0)))


def _decode(text: str) -> list[Derived]:
    pairs = msgspec.json.decode(text, type=list[tuple[list[tuple[str, Proof]], Proof]])
    return [Derived(*pair) for pair in pairs]
