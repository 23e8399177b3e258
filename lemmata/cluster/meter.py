"""How much of the workers' time goes into tasks."""

import threading
import time


class Meter:
    """A task that is still running counts as far as it has got, so long ones make no spikes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._processes, self._counted = 0, time.monotonic()
        # In seconds of one process, since the last reading.
        self._available = self._worked = 0.0
        # When each running attempt began.
        self._running: dict[str, float] = {}

    def count(self, processes: int) -> None:
        """There are this many from now on."""
        with self._lock:
            self._catch_up()
            self._processes = processes

    def begin(self, attempt: str, moment: float) -> None:
        with self._lock:
            self._running[attempt] = moment

    def end(self, attempt: str, seconds: float) -> None:
        """`seconds` are by its worker's own clock, and 0 for an attempt that came to nothing."""
        with self._lock:
            self._running.pop(attempt, None)
            self._worked += seconds

    def read(self) -> float | None:
        """The share since the last reading; None if there was no worker."""
        with self._lock:
            now = self._catch_up()
            unfinished = sum(now - moment for moment in self._running.values())
            worked, available = self._worked + unfinished, self._available
            self._worked, self._available = -unfinished, 0.0
        return round(min(max(worked / available, 0.0), 1.0), 4) if available else None

    def _catch_up(self) -> float:
        now = time.monotonic()
        self._available += self._processes * (now - self._counted)
        self._counted = now
        return now
