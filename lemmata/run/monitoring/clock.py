"""Timing a run's stages, and fitting its iterations into a time budget."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

# The stage that ends an iteration, and the same before the first.
EVALUATE, FIRST_EVALUATION = "evaluate", "first_evaluation"
_FIRST_EVALUATION_SHARE = 0.25
_MARGIN = 1.2
# Files are still to be written when the last stage ends.
_CLOSING_SECONDS = 0.5


class Clock:
    def __init__(
        self,
        budget: float | None,
        started: float,
        shares: Mapping[str, float],
        latest: dict[str, float],
    ) -> None:
        """`shares` names the stages in order. Until the later ones have been timed, each may use
        its share of the time that is left. `latest` holds what each took last time."""
        self._started = started
        self._end = math.inf if budget is None else started + budget - _CLOSING_SECONDS
        self._shares = {FIRST_EVALUATION: _FIRST_EVALUATION_SHARE, **shares, EVALUATE: 1.0}
        self._this_iteration: dict[str, float] = {}
        self._latest = latest

    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @contextmanager
    def timing(self, stage: str) -> Iterator[float]:
        """Gives the moment on the monotonic clock by which the stage should end."""
        begun = time.monotonic()
        left, names = self._end - begun, list(self._shares)
        later = [self._latest.get(other) for other in names[names.index(stage) + 1 :]]
        allowed = left * self._shares[stage]
        if None not in later:
            allowed = max(allowed, left - _MARGIN * sum(filter(None, later)))
        yield begun + allowed
        seconds = self._this_iteration.get(stage, 0.0) + time.monotonic() - begun
        self._this_iteration[stage] = seconds = round(seconds, 3)
        self._latest[EVALUATE if stage == FIRST_EVALUATION else stage] = seconds

    def take_seconds(self) -> dict[str, float]:
        """The seconds of each stage since the last call."""
        seconds, self._this_iteration = self._this_iteration, {}
        return seconds

    def fits_another(self) -> bool:
        """Asked before an iteration's evaluation: whether one more like it would fit after that."""
        needed = self._latest.get(EVALUATE, 0.0) + sum(self._latest.values())
        return time.monotonic() + needed <= self._end
