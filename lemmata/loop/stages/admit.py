"""Noting what is settled, and letting the new theorems into the library."""

import dataclasses

from lemmata.library.ranking import best_theorems
from lemmata.loop.aiming import cited_by_sketches, note_outcomes
from lemmata.loop.consistency import Inconsistent, require_consistency
from lemmata.loop.records import Admitted, Selected
from lemmata.loop.state import State
from lemmata.prover.outcomes import FIXED
from lemmata.run.monitoring import display
from lemmata.run.monitoring.summaries import SHOWN


def admit(state: State, selected: Selected, _deadline: float) -> Admitted:
    config, memory, learner, outcomes = state.config, state.memory, state.learner, selected.outcomes
    fixed = [each for each in outcomes if each.source == FIXED]
    new = [each for each in outcomes if each.found and each.statement.text not in memory.settled]
    rules, proofs = selected.rules, [each.found for each in new if each.found]
    try:
        findings = require_consistency(rules, proofs, config.threads()) if config.learns() else []
    except Inconsistent as error:
        if not state.inputs.theories:
            raise
        display.warn(f"nothing is learned from this iteration in {state.theory.name}: {error}")
        untaught = dataclasses.replace(selected, examples=[])
        return Admitted(**vars(untaught), new_theorems=[], collapses=[])
    collapses = [each for each in findings if each.sort not in state.collapsed]
    state.collapsed.update(each.sort for each in collapses)
    memory.verdicts = {each.name: (each.status, each.expansions) for each in fixed}
    memory.theorems += len(proofs)
    memory.settled.update(each.statement.text for each in new)
    memory.settled.update(each.statement.text for each in outcomes if each.status == "refuted")
    names = {lemma.name for lemma in learner.agent.lemmas}
    for name in (rule for proof in proofs for rule in proof.rules if rule in names):
        memory.uses[name] = memory.uses.get(name, 0) + 1
    best = best_theorems(state.theory, [*memory.best, *proofs], SHOWN)
    memory.best = [dataclasses.replace(proof, lessons=[]) for proof in best]

    generalised: dict[str, str] = {}
    if config.learns():
        learner.agent.trained_on.update(each.statement.text for each in fixed)
        learner.agent.trained_on.update(goal.statement for goal in memory.goals)
        if config.library.enabled:
            pinned = {*state.inputs.pinned, *cited_by_sketches(state)}
            # What was pinned only after its first proof has been proved again.
            again = [e.found for e in outcomes if e.found and e.problem in pinned and e not in new]
            generalised = learner.library.update(selected.number, [*proofs, *again], pinned)
    note_outcomes(state, selected.number, outcomes)
    outcomes = [
        dataclasses.replace(each, suggestions=(form,))
        if (form := generalised.get(each.statement.text))
        else each
        for each in outcomes
    ]
    return Admitted(
        **vars(dataclasses.replace(selected, outcomes=outcomes)),
        new_theorems=new,
        collapses=collapses,
    )
