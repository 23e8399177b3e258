"""Deciding how each conjecture is to be searched. Goals are first sketched."""

import dataclasses
import itertools
import math
import time

from lemmata.loop.aiming import finish_sketches, open_goals, sketch_goals, wanted
from lemmata.loop.records import Conjecture, Planned, Posed
from lemmata.loop.state import State
from lemmata.prover.goals import GOAL, WANTED
from lemmata.prover.settings import MAX_NODES, MAX_SEED

# How many subgoals a goal's failed search suggests, at least.
_STUCK_SUBGOALS = 6
# Of a goal's budget, for the search that assumes conjectures.
_SKETCH_SHARE = 0.25


def plan(state: State, posed: Posed, deadline: float) -> Planned:
    config = state.config
    settings = config.search_settings(config.phase_seed(posed.number, "search"))
    if not config.learns():
        # The first iteration repeats what an evaluation or `prove` finds with this seed.
        seed = (config.seed + posed.number) % (MAX_SEED + 1)
        settings = config.search_settings(seed).without_harvest()
    aimed = dataclasses.replace(
        settings,
        expansions=min(settings.expansions * (posed.number + 1), MAX_NODES),
        max_subgoals=max(settings.max_subgoals, _STUCK_SUBGOALS),
    )
    finished = finish_sketches(state)
    # A sketch stands until the searches for what it wants have come back.
    turn, waited = divmod(posed.number, config.lag + 1)
    if not waited:
        earlier = [each for other in state.underway.values() for each in other.conjectures]
        likely = dict.fromkeys([*posed.conjectures, *(e for e in earlier if e.source != GOAL)])
        nodes = math.ceil(_SKETCH_SHARE * aimed.expansions)
        sketch_goals(
            state,
            [each for each in likely if each.statement not in finished],
            dataclasses.replace(aimed, expansions=nodes),
            (time.monotonic() + deadline) / 2,
            is_second_way=turn % 2 == 1,
        )
    finished |= finish_sketches(state)
    posed = _with_wanted(state, posed)
    rest = [each for each in posed.conjectures if each.statement not in finished]
    urgent = {*(goal.statement for goal in open_goals(state)), *wanted(state), *state.inputs.pinned}
    if not config.learns():
        urgent.clear()
    others = [each for each in rest if each.statement not in urgent]
    work = [([each.statement for each in rest if each.statement in urgent], aimed)]
    work += [
        ([each.statement for each in group], dataclasses.replace(settings, expansions=nodes))
        for nodes, group in itertools.groupby(others, lambda c: _budget(state, c))
    ]
    return Planned(
        **vars(posed),
        finished=list(finished.values()),
        work=work,
        lemmas=state.learner.rules.lemmas,
        weights=state.learner.weights,
    )


def _with_wanted(state: State, posed: Posed) -> Posed:
    """A sketch may cite an equation the other way round than it was posed."""
    known = {each.statement for each in posed.conjectures}
    new = enumerate(text for text in wanted(state) if text not in known)
    more = [Conjecture(f"wanted_{posed.number}_{place}", text, WANTED) for place, text in new]
    return dataclasses.replace(posed, conjectures=[*posed.conjectures, *more])


def _budget(state: State, conjecture: Conjecture) -> int:
    """Where failed conjectures return, only the promising ones need the whole budget."""
    sources, nodes = state.config.sources, state.config.agent.max_mcts_nodes
    returns = sources.retries and state.inputs.fixed is None
    if not returns or conjecture.source == "retry":
        return nodes
    return max(math.ceil(sources.first_share * nodes), 1)
