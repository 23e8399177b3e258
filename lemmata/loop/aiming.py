"""What the stages do for a run's goals.

Lemmas are proved lazily. A goal is first searched with the iteration's conjectures assumed, which
may give a sketch. What that cites is wanted: it gets a goal's budget, and the library takes it in.
"""

import dataclasses
import time
from collections.abc import Iterable, Sequence

from lemmata._peano import InputError
from lemmata.aim.stock import extended, leftovers
from lemmata.library.algebra import law_of, turned
from lemmata.logic.scripts import renamed
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.loop.records import Conjecture, Refuted
from lemmata.loop.state import State
from lemmata.posing.sources import FILLER
from lemmata.prover.goals import GOAL, WANTED, GoalState, Sketch
from lemmata.prover.lessons import with_lessons
from lemmata.prover.outcomes import Outcome
from lemmata.prover.results import SearchResult
from lemmata.prover.settings import SearchSettings
from lemmata.run.monitoring import display

# For each iteration that a goal has stayed open.
_HUNT_TURNS = 10
_MAX_ASSUMED = 60
# Search reaches a stuck subgoal by itself, so to assume one would only put off its proof.
_NOT_ASSUMED = (GOAL, FILLER, "subgoal")
# These are assumed only if there is room, since they were not posed for the goals.
_UNAIMED = ("retry", "pair")


def open_goals(state: State) -> list[GoalState]:
    return [goal for goal in state.memory.goals if goal.status == "open"]


def wanted(state: State) -> list[str]:
    return list(dict.fromkeys(text for goal in open_goals(state) for text in goal.wanted))


def cited_by_sketches(state: State) -> set[str]:
    sketches = [goal.sketch for goal in open_goals(state) if goal.sketch]
    return {text for sketch in sketches for text in sketch.cites.values()}


def refute_goals(state: State, number: int, deadline: float) -> list[Refuted]:
    def counterexample(text: str) -> str | None:
        if number == 0:
            return state.analyser.counterexamples([text])[0]
        seconds = deadline - time.monotonic()
        return state.analyser.hunt(text, seconds, _HUNT_TURNS * number) if seconds > 0 else None

    return [
        Refuted(goal.statement, GOAL, evidence, goal.name)
        for goal in ([] if state.inputs.omits_premises else open_goals(state))
        if (evidence := counterexample(goal.statement))
    ]


def finish_sketches(state: State) -> dict[str, SearchResult]:
    """A result for each goal whose sketch cites only lemmas by now, checked against those alone."""
    rules, results = state.learner.rules, {}
    names = {statement: name for _, name, statement in rules.lemmas}
    for goal in open_goals(state):
        if (sketch := goal.sketch) and all(text in names for text in sketch.cites.values()):
            script = renamed(sketch.proof.script, {n: names[s] for n, s in sketch.cites.items()})
            claim = dataclasses.replace(sketch.proof, script=script)
            result = SearchResult(goal.statement, "proved", found=claim)
            try:
                discount = state.config.agent.search.discount
                results[goal.statement] = with_lessons(rules, result, discount, display.warn)
            except InputError:
                # A step may take another course among other lemmas. The goal is searched again.
                goal.sketch = None
    return results


def sketch_goals(
    state: State,
    conjectures: Sequence[Conjecture],
    settings: SearchSettings,
    deadline: float,
    is_second_way: bool,
) -> None:
    """Searches for the goals among `conjectures` with the others assumed.

    The second way does without what was wanted in vain, and turns round the equations that run only
    as they are written.
    """
    targets = list(dict.fromkeys(each.statement for each in conjectures if each.source == GOAL))
    if not (targets and state.config.library.enabled and state.theory.engine.declares("=")):
        return
    rules = state.learner.rules
    left_out = (*_NOT_ASSUMED, WANTED) if is_second_way else _NOT_ASSUMED
    likely = [each for each in conjectures if each.source not in left_out]
    likely.sort(key=lambda each: (each.source != WANTED, each.source in _UNAIMED))
    assumed = rules.statements(each.statement for each in likely[:_MAX_ASSUMED])
    if is_second_way:
        rules, assumed = _turned_round(state, assumed)
    rules = _assuming(rules, assumed, targets)
    if rules.lemmas == state.learner.rules.lemmas:
        return
    bare = dataclasses.replace(settings, max_hindsight=0, max_lessons=0, max_subgoals=0)
    results = state.searcher.search("sketching", [(targets, bare)], deadline, rules)
    proofs = {each.statement: each.found for each in results if each.found}
    statements = {name: statement for _, name, statement in rules.lemmas}
    for goal in open_goals(state):
        if proof := proofs.get(goal.statement):
            cites = {name: statements[name] for name in proof.rules if name in statements}
            goal.sketch = Sketch(dataclasses.replace(proof, lessons=[]), cites)
    _note_wanted(state)


def note_outcomes(state: State, number: int, outcomes: Iterable[Outcome]) -> None:
    """A goal may also be proved in hindsight, by another search."""
    by_statement: dict[str, list[Outcome]] = {}
    for each in outcomes:
        by_statement.setdefault(each.statement.text, []).append(each)
    for goal in open_goals(state):
        for each in by_statement.get(goal.statement, []):
            goal.stuck = list(each.suggestions) or goal.stuck
            if each.found:
                goal.proof = dataclasses.replace(each.found, lessons=[])
            elif not state.inputs.omits_premises:
                goal.counterexample = each.counterexample or goal.counterexample
        if goal.status != "open":
            goal.iteration, goal.sketch, goal.wanted, goal.stuck = number, None, [], []
    _note_wanted(state)


def _note_wanted(state: State) -> None:
    lemmas = {lemma.statement for lemma in state.learner.agent.lemmas}
    for goal in open_goals(state):
        cited = goal.sketch.cites.values() if goal.sketch else ()
        goal.wanted = [text for text in cited if text not in lemmas]


def _turned_round(state: State, assumed: Sequence[Statement]) -> tuple[Theory, list[Statement]]:
    """The lemmas that stay as they are; and the others, and `assumed`, as they then read."""
    theory, lemmas = state.theory, state.learner.rules.lemmas
    read = [*theory.statements(text for *_, text in lemmas), *assumed]
    appraisals = state.analyser.appraisals([each.text for each in read])
    turns = {
        each.text: turned(theory, each)
        for each, appraisal in zip(read, appraisals, strict=True)
        if appraisal.is_equation and not appraisal.is_oriented and not law_of(each)
    }
    kept = theory.with_lemmas([lemma for lemma in lemmas if lemma[2] not in turns])
    return kept, [*theory.statements(turns.values()), *(e for e in assumed if e.text not in turns)]


def _assuming(rules: Theory, assumed: Sequence[Statement], goals: Sequence[str]) -> Theory:
    """To assume what a goal gives at once would only restate that goal."""
    given = rules
    for place, form in enumerate(form for left in leftovers(rules, goals) for form in left or []):
        given = extended(given, _free_name(rules, f"goal_{place}"), form) or given
    read = sorted(assumed, key=lambda statement: statement.size)
    left = leftovers(given, [statement.text for statement in read])
    for place, (statement, rest) in enumerate(zip(read, left, strict=True)):
        if (is_law := law_of(statement) is not None) or rest:
            name = _free_name(rules, f"assumed_{place}")
            rules = extended(rules, name, statement.text, is_law) or rules
    return rules


def _free_name(theory: Theory, name: str) -> str:
    while theory.engine.declares(name):
        name += "_"
    return name
