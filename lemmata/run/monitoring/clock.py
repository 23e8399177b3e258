"""Timing a run's phases, and fitting its iterations into a time budget."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

# An iteration's phases in order. Until the later ones have been timed, each may use this share of
# the time that is left.
_SHARES = {
    "first_evaluation": 0.25,
    "conjecture": 0.2,
    "search": 0.5,
    "label": 1.0,
    "write": 1.0,
    "library": 1.0,
    "train": 0.6,
    "evaluate": 1.0,
}
_MARGIN = 1.2
# Files are still to be written when the last phase ends.
_CLOSING_SECONDS = 0.5


class Clock:
    def __init__(self, budget: float | None, started: float, latest: dict[str, float]) -> None:
        """`latest` holds what each phase took last time, and is kept up to date."""
        self._started = started
        self._end = math.inf if budget is None else started + budget - _CLOSING_SECONDS
        self._this_iteration: dict[str, float] = {}
        self._latest = latest

    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @contextmanager
    def phase(self, name: str) -> Iterator[float]:
        """Times a phase, and gives the moment on the monotonic clock by which it should end."""
        begun = time.monotonic()
        left, names = self._end - begun, list(_SHARES)
        later = [self._latest.get(other) for other in names[names.index(name) + 1 :]]
        allowed = left * _SHARES[name]
        if None not in later:
            allowed = max(allowed, left - _MARGIN * sum(filter(None, later)))
        yield begun + allowed
        self._this_iteration[name] = seconds = round(time.monotonic() - begun, 3)
        self._latest["evaluate" if name == "first_evaluation" else name] = seconds

    def take_seconds(self) -> dict[str, float]:
        """The seconds of each phase since the last call."""
        seconds, self._this_iteration = self._this_iteration, {}
        return seconds

    def fits_another(self) -> bool:
        """Asked before an iteration's evaluation: whether one more like it would fit after that."""
        needed = self._latest.get("evaluate", 0.0) + sum(self._latest.values())
        return time.monotonic() + needed <= self._end
