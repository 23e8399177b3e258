"""Searching for a proof of each conjecture, and checking what the workers send back."""

import dataclasses
import itertools
import math
import time

from lemmata.loop.aiming import finish_sketches, open_goals, sketch_goals, wanted
from lemmata.loop.records import Conjecture, Posed, Searched
from lemmata.loop.state import State
from lemmata.prover.goals import WANTED
from lemmata.prover.settings import MAX_NODES, MAX_SEED

# How many subgoals a goal's failed search suggests, at least.
_STUCK_SUBGOALS = 6
# Of a goal's budget, for the search that assumes conjectures.
_SKETCH_SHARE = 0.25


def search(state: State, posed: Posed, deadline: float) -> Searched:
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
    rest = [each for each in posed.conjectures if each.statement not in finished]
    sketching = dataclasses.replace(aimed, expansions=math.ceil(_SKETCH_SHARE * aimed.expansions))
    sketch_goals(state, rest, sketching, (time.monotonic() + deadline) / 2)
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
    results = state.searcher.search("searching", work, deadline)
    return Searched(**vars(posed), results=[*finished.values(), *results])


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
