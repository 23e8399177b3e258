"""Sending an iteration's searches to the workers, and later taking their checked results."""

from lemmata.loop.records import Planned, Searched
from lemmata.loop.state import State


def send(state: State, planned: Planned, deadline: float) -> Planned:
    state.underway[planned.number] = planned
    # A plan beyond the run's end is only kept, so that extending the run gives the longer run.
    limit = state.config.iteration_limit()
    if limit is None or planned.number < limit:
        state.searcher.send(planned, deadline)
    return planned


def collect(state: State, planned: Planned, _deadline: float) -> Searched:
    results = [*planned.finished, *state.searcher.collect(planned)]
    del state.underway[planned.number]
    return Searched(
        **vars(planned), results=results, rules=state.theory.with_lemmas(planned.lemmas)
    )
