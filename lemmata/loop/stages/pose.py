"""Asking the sources for conjectures, and the filters about them."""

import itertools
import math

from lemmata.loop.aiming import open_goals, refute_goals, wanted
from lemmata.loop.records import Begun, Conjecture, Posed, Refuted
from lemmata.loop.state import State
from lemmata.loop.user_plugins import REFUTED
from lemmata.posing.poser import Poser, Selection
from lemmata.posing.protocols import Context
from lemmata.prover.goals import GOAL, WANTED
from lemmata.prover.outcomes import FIXED, PINNED

# How many refuted proposals become outcomes: a share of `n_conjectures`, but on top of it.
_REFUTED_SHARE = 0.25
_SAMPLE_KINDS = ("repeated", "refuted", "trivial", "open")


def pose(state: State, begun: Begun, deadline: float) -> Posed:
    config, resources, fixed = state.config, state.resources, state.inputs.fixed or []
    resources.samples.clear()
    resources.sample_counts.clear()
    false_goals = refute_goals(state, begun.number, deadline)
    false = {each.statement for each in false_goals}
    conjectures = [Conjecture(name, text, FIXED) for name, text in fixed]
    conjectures += [
        Conjecture(goal.name, goal.statement, GOAL)
        for goal in open_goals(state)
        if goal.statement not in false
    ]
    context = Context(
        theory=state.theory,
        agent=state.learner.agent,
        library=state.learner.library.offered(),
        goals=state.theory.statements(each.statement for each in conjectures),
        number=begun.number,
        seed=config.phase_seed(begun.number, "conjecture"),
    )
    earlier = state.underway.values()
    underway = {each.statement for plan in earlier for each in plan.conjectures}
    underway.update(each.statement for plan in earlier for each in plan.refuted)
    poser = Poser(context, state.plugins.filters, underway, deadline, config.statements_per_task())
    selection = poser.select(state.plugins.sources if config.learns() else {}, config.n_conjectures)
    owed = _owed(state)
    chosen = owed | {text: source for text, source in selection.chosen.items() if text not in owed}
    goals = {goal.text for goal in context.goals}
    proposed = [(text, source) for text, source in chosen.items() if text not in goals]
    conjectures += [
        Conjecture(f"conjecture_{begun.number}_{place}", text, source)
        for place, (text, source) in enumerate(proposed)
    ]
    return Posed(
        begun.number,
        conjectures,
        refuted=[
            *false_goals,
            *(e for e in _refuted(state, selection) if e.statement not in false),
        ],
        samples={} if fixed else {kind: resources.sample_counts[kind] for kind in _SAMPLE_KINDS},
        dropped=selection.drop_counts(),
        ill_typed=dict(selection.ill_typed),
    )


def _owed(state: State) -> dict[str, str]:
    """What is searched until it is a lemma, on top of `n_conjectures`; each with its source."""
    lemmas = {lemma.statement for lemma in state.learner.agent.lemmas}
    pinned = state.inputs.pinned if state.config.learns() and state.config.library.enabled else []
    owed = dict.fromkeys(wanted(state), WANTED) | dict.fromkeys(pinned, PINNED)
    return {text: source for text, source in owed.items() if text not in lemmas}


def _refuted(state: State, selection: Selection) -> list[Refuted]:
    count = math.ceil(_REFUTED_SHARE * state.config.n_conjectures)
    sources = dict(itertools.islice(selection.dropped.get(REFUTED, {}).items(), count))
    evidence = state.analyser.counterexamples(list(sources))
    # Sifting may drop a conjecture on a guess, which is no refutation.
    return [
        Refuted(text, source, counterexample)
        for (text, source), counterexample in zip(sources.items(), evidence, strict=True)
        if counterexample is not None
    ]
