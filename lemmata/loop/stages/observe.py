"""Showing the outcomes to the sources, and to any other plug-in that asks."""

from lemmata.loop.records import Admitted
from lemmata.loop.state import State


def observe(state: State, admitted: Admitted, _deadline: float) -> Admitted:
    state.plugins.observe(admitted.outcomes)
    return admitted
