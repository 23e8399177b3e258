"""Searching for a proof of each conjecture, and checking what the workers send back."""

import dataclasses
import itertools
import math

from lemmata.loop.records import Conjecture, Posed, Searched
from lemmata.loop.state import State
from lemmata.prover.settings import MAX_SEED


def search(state: State, posed: Posed, deadline: float) -> Searched:
    config = state.config
    settings = config.search_settings(config.phase_seed(posed.number, "search"))
    if not config.learns():
        # The first iteration repeats what an evaluation or `prove` finds with this seed.
        seed = (config.seed + posed.number) % (MAX_SEED + 1)
        settings = config.search_settings(seed).without_harvest()
    work = [
        ([each.statement for each in group], dataclasses.replace(settings, expansions=nodes))
        for nodes, group in itertools.groupby(posed.conjectures, lambda c: _budget(state, c))
    ]
    return Searched(**vars(posed), results=state.searcher.search("searching", work, deadline))


def _budget(state: State, conjecture: Conjecture) -> int:
    """Where failed conjectures return, only the promising ones need the whole budget."""
    sources, nodes = state.config.sources, state.config.agent.max_mcts_nodes
    returns = sources.retries and state.inputs.fixed is None
    if not returns or conjecture.source == "retry":
        return nodes
    return max(math.ceil(sources.first_share * nodes), 1)
