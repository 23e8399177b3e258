"""The conjectures that come from testing terms: small laws, and those of stuck terms."""

import heapq
from collections.abc import Sequence

from lemmata._peano import Explorer
from lemmata.aim.conjectures import ALGEBRA, LAWS, SPECULATED, STUCK, Conjectures
from lemmata.aim.effort import Effort
from lemmata.aim.settings import Plan
from lemmata.logic.theory import Theory

# The demand with which they start.
_FOR_ALGEBRA, _FOR_SPECULATED = 7, 3
# How many conjectures at which other searches were stuck are a base for speculation.
_OTHERS = 20


class Exploration:
    def __init__(self, theory: Theory, conjectures: Conjectures, plan: Plan) -> None:
        self._theory, self._conjectures, self._plan = theory, conjectures, plan
        self._explorer: Explorer | None = None

    def is_done(self) -> bool:
        return self._explorer is None or self._explorer.is_done()

    def pose(self, effort: Effort, goals: Sequence[str], stuck: Sequence[str]) -> None:
        """The functions of the first call's `goals` are those that are explored."""
        plan, engine, conjectures = self._plan, self._theory.engine, self._conjectures
        if not engine.declares("=") or engine.tester() is None:
            return
        if self._explorer is None:
            self._explorer = Explorer(engine, goals)
            conjectures.pose(self._explorer.algebra() if plan.laws else [], ALGEBRA, _FOR_ALGEBRA)
        for work in effort.slices(plan.enumeration if plan.laws else 0):
            conjectures.pose(self._explorer.enumerate(work), LAWS)
        others = [each for each in conjectures if each.source == STUCK]
        others = heapq.nsmallest(_OTHERS, others, key=conjectures.doubt)
        bases = [*stuck, *(each.statement for each in others)]
        for work in effort.slices(plan.speculation_work if plan.speculation else 0):
            laws = self._explorer.speculate(bases, effort.scaled(plan.speculation_depth), work)
            conjectures.pose(laws, SPECULATED, _FOR_SPECULATED)
