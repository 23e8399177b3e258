"""What a person is told while the stages run, and when they have."""

from collections.abc import Mapping

from lemmata.library.ranking import best_first
from lemmata.logic.carrying import LIBRARIES
from lemmata.loop.records import Admitted, Planned, Selected
from lemmata.loop.state import State
from lemmata.prover.evaluation import Score
from lemmata.run.monitoring import display, summaries

_ILL_TYPED_SHOWN = 3
_MANY_ITERATIONS = 25


def narrate_start(state: State) -> None:
    """Says what this run does without."""
    if absent := ", ".join(state.plugins.absent()):
        display.warn(
            f"the run goes on without these plug-ins, which were not given again: {absent}"
        )
    if not state.config.learns():
        if state.plugins.sources:
            display.warn("a run that learns nothing from its fixed statements asks no source")
    elif not state.theory.engine.has_tester():
        display.say(
            f"No small finite model of {state.theory.name} was found, and constructor terms give "
            "none. So no conjecture is refuted, generalised or posed as a pair, and searches will "
            "be spent on false ones."
        )


def narrate(state: State, record: object) -> None:
    config = state.config
    if type(record) is Planned:
        for source, reasons in record.ill_typed.items():
            shown = "".join(f"\n  {reason}" for reason in reasons[:_ILL_TYPED_SHOWN])
            display.warn(
                f"the source {source} proposed {len(reasons)} ill-typed statement(s):{shown}"
            )
        count, wanted = len(record.conjectures), config.n_conjectures
        if count < wanted and state.inputs.fixed is None and not config.time_budget:
            display.say(f"New statements ran short: {count} of the {wanted} asked for.")
    elif type(record) is Admitted:
        for collapse in record.collapses:
            display.warn(f"{collapse}. Unless the theory means this, mend it")
    elif (
        type(record) is Selected
        and record.number == _MANY_ITERATIONS
        and config.outcomes.cumulative
    ):
        display.say(
            "Each outcomes file repeats all before it; outcomes.cumulative=false saves disk."
        )


def summary(state: State, last_scores: Mapping[str, Score]) -> list[str]:
    memory, config, agent, parts = state.memory, state.config, state.learner.agent, []
    if (fixed := state.inputs.fixed) is not None:
        seen = agent.count_trained_on([each.text for each in fixed])
        parts.append(summaries.fixed_table(fixed, memory.verdicts, seen))
    if config.learns():
        others = [] if agent.lemmas else [proof.statement for proof in memory.best]
        best = best_first(state.theory, agent.lemmas, others, memory.uses)[: summaries.SHOWN]
        parts.append(summaries.theorems_found(memory.theorems, best))
    if state.learner.rules.lemmas and config.learns():
        parts.append(summaries.library(agent.lemmas))
    if state.inputs.theories:
        parts.append(
            f"The theorems are counted over all theories. Those shown are of {state.theory.name}, "
            f"the last visited, and {LIBRARIES}/ has the lemmas of each."
        )
    if memory.first_scores:
        nodes = config.agent.max_mcts_nodes
        parts.append(summaries.before_and_after(memory.first_scores, last_scores, nodes))
    if memory.goals:
        parts.append(summaries.goal_table(memory.goals, agent.lemmas, state.theory.assumed))
    return parts
