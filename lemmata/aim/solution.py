"""What a campaign has to show: a verdict for each goal, with the lemmas that its proof cites."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmata._peano import EngineError, InputError
from lemmata.aim.campaign import Campaign, Goal
from lemmata.logic.lemmas import Lemma, cited, library_file, require_proofs
from lemmata.logic.scripts import Theorem, renamed, theorem_text
from lemmata.logic.theory import NamedStatement, Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import SearchResult, Stop, qualified

_STUCK_SHOWN = 3
# For testing all that a file is stuck at, which comes after its time is up; and for testing one.
_SECONDS_FOR_STUCK, _TURNS = 0.3, 40


@dataclass(frozen=True)
class Solution(SearchResult):
    """Its `expansions` and `seconds` are those of its whole file, up to its verdict."""

    name: str = ""
    file: str | None = None
    # The invented statements that its proof rests on, each after those that it cites.
    lemmas: list[str] = field(default_factory=list)
    # The same with their names and scripts.
    lemma_proofs: list[Theorem] = field(default_factory=list, repr=False)
    # If it is not settled, the smallest subgoals that were left open.
    stuck: list[str] = field(default_factory=list)
    # What its reader took as opaque, and what else stood in the way.
    notes: list[str] = field(default_factory=list)

    def lemma_texts(self) -> list[str]:
        """Its lemmas with their proofs, as a file has them."""
        return [*map(theorem_text, self.lemma_proofs)]

    def further_fields(self) -> dict[str, object]:
        """For its line of JSON."""
        return {}


class Solved(NamedTuple):
    solutions: list[Solution]
    # The theory with all that was proved, as Peano. None if there is no theory, or no proof.
    text: str | None
    # The theorems of that text: the proved goals and all that they cite.
    lemmas: Sequence[Lemma] = ()


def solved(
    campaign: Campaign,
    stated: Sequence[NamedStatement],
    seconds: Sequence[float],
    file: str | None,
) -> Solved:
    """`stated` are the goals as their file has them. The kernel checks all that is handed out."""
    theory, goals = campaign.stock.theory, campaign.goals
    names = [goal.name for goal in goals]
    needed = cited(campaign.stock.lemmas, names)
    lemmas = checked(theory, numbered(theory, needed, set(names)))
    by_name = {lemma.name: lemma for lemma in lemmas}

    def solution(goal: Goal, given: NamedStatement, taken: float) -> Solution:
        own, stop = by_name.get(goal.name), _stop(goal)
        invented = [it for it in cited(lemmas, own.rules if own else []) if it.name not in names]
        found = None
        if own and goal.proof:
            found = dataclasses.replace(goal.proof, script=own.script, rules=own.rules)
        result = Solution(
            given.text,
            stop,
            goal.expansions if goal.proof else campaign.effort.expansions,
            taken,
            counterexample=goal.counterexample,
            found=found,
            name=given.name,
            file=file,
            lemmas=[each.statement for each in invented],
            lemma_proofs=[Theorem(it.name, it.statement, it.script) for it in invented],
            stuck=_stuck(campaign, goal) if goal.is_open() else [],
        )
        return qualified(result, theory)

    solutions = [solution(*each) for each in zip(goals, stated, seconds, strict=True)]
    return Solved(solutions, library_file(theory, lemmas), lemmas)


def numbered(theory: Theory, lemmas: Sequence[Lemma], kept: set[str]) -> list[Lemma]:
    """With those whose names are not `kept` numbered from 1, as a reader meets them."""
    counted = (f"lemma_{number}" for number in itertools.count(1))
    free = (name for name in counted if name not in kept and not theory.engine.declares(name))
    names = {lemma.name: next(free) for lemma in lemmas if lemma.name not in kept}
    return [_with_names(lemma, names) for lemma in lemmas]


def checked(theory: Theory, lemmas: list[Lemma]) -> list[Lemma]:
    """Each was checked with the others assumed. This checks them in order, assuming none."""
    try:
        require_proofs(theory, lemmas)
    except InputError as error:
        raise EngineError(f"a proof that was found does not check: {error}") from error
    return lemmas


def _with_names(lemma: Lemma, names: Mapping[str, str]) -> Lemma:
    rules = [names.get(rule, rule) for rule in lemma.rules]
    name, script = names.get(lemma.name, lemma.name), renamed(lemma.script, names)
    return Lemma(name, lemma.statement, script, rules, lemma.steps, lemma.iteration)


def _stop(goal: Goal) -> Stop:
    return "proved" if goal.proof else "refuted" if goal.counterexample else "out_of_time"


def _stuck(campaign: Campaign, goal: Goal) -> list[str]:
    """First the conjectures that would finish its proof, if it has one from conjectures.

    They were only sifted, so each gets a longer look before a person is sent after it.
    """
    wanted = campaign.conjectures.wanted_by([goal.pending] if goal.pending else [])
    lacking = [each.statement for each in wanted if each.pending is None]
    analyser = Analyser(campaign.stock.theory, campaign.effort.settings)
    candidates = list(dict.fromkeys([*lacking, *goal.stuck]))[: 2 * _STUCK_SHOWN]
    seconds = _SECONDS_FOR_STUCK / len(campaign.goals) / max(len(candidates), 1)
    unrefuted = (text for text in candidates if analyser.hunt(text, seconds, _TURNS) is None)
    return list(itertools.islice(unrefuted, _STUCK_SHOWN)) or [goal.statement]
