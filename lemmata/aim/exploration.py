"""The conjectures that no search gives: small laws, those of stuck terms, and samples."""

import heapq
import itertools
import random
from collections.abc import Sequence

from lemmata._peano import Explorer
from lemmata.aim.conjectures import ALGEBRA, LAWS, PROMPTED, SPECULATED, STUCK, Conjectures
from lemmata.aim.effort import Effort
from lemmata.aim.settings import Plan
from lemmata.library.algebra import order_laws
from lemmata.library.basic_laws import basic_laws
from lemmata.logic.theory import Theory
from lemmata.posing.prompting import lemmas_for
from lemmata.prover.analysis import Analyser

# The demand with which they start.
_FOR_ALGEBRA, _FOR_SPECULATED = 7, 3
# How many conjectures at which other searches were stuck are a base for speculation.
_OTHERS = 20
_SAMPLES_PER_PROMPT = 64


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
            conjectures.pose([] if goals else self._textbook_laws(effort), ALGEBRA, _FOR_ALGEBRA)
        for work in effort.slices(plan.enumeration if plan.laws else 0):
            conjectures.pose(self._explorer.enumerate(work), LAWS)
        others = [each for each in conjectures if each.source == STUCK]
        others = heapq.nsmallest(_OTHERS, others, key=conjectures.doubt)
        bases = [*stuck, *(each.statement for each in others)]
        for work in effort.slices(plan.speculation_work if plan.speculation else 0):
            laws = self._explorer.speculate(bases, effort.scaled(plan.speculation_depth), work)
            conjectures.pose(laws, SPECULATED, _FOR_SPECULATED)

    def _textbook_laws(self, effort: Effort) -> list[str]:
        """Enumeration passes over those that the simplifier proves, though a reader wants them."""
        analyser = Analyser(self._theory, effort.settings)
        laws = order_laws(self._theory)
        laws += [] if self._theory.engine.has_datatypes() else basic_laws(self._theory)
        verdicts = zip(laws, analyser.triage(laws), strict=True)
        true = [law for law, verdict in verdicts if verdict != "refuted"]
        appraisals = zip(true, analyser.appraisals(true), strict=True)
        return [law for law, appraisal in appraisals if not appraisal.follows_at_once]

    def prompt(self, effort: Effort, rules: Theory, stuck: Sequence[str]) -> None:
        """The conjecturer's samples. Without a network they have only the grammar's priors."""
        has_network = effort.agent is not None and effort.agent.network is not None
        if not (has_network if self._plan.prompted is None else self._plan.prompted):
            return
        analyser = Analyser(rules, effort.settings)
        draw = random.Random(effort.settings.seed + effort.round)
        for subgoal in itertools.islice(itertools.cycle(stuck), effort.scaled(self._plan.prompts)):
            effort.require_time()
            seed = draw.getrandbits(63)
            lemmas = lemmas_for(
                subgoal, rules, effort.agent, analyser, _SAMPLES_PER_PROMPT, seed=seed
            )
            self._conjectures.pose(lemmas, PROMPTED)
