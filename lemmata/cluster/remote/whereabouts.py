"""Where each attempt is between a teacher and its Celery workers, and which are lost."""

import itertools
import time
from collections.abc import Container
from dataclasses import dataclass, field

from lemmata.cluster.remote.census import Census
from lemmata.cluster.transport import Attempt

# An attempt may be in no queue and under no lease for this long, as it passes between them.
_GRACE_SECONDS = 4.0
# While other runs keep the queue full, a lost message looks like one that waits. So it is repeated.
_REPEAT_SECONDS = 60.0


@dataclass
class Trace:
    attempt: Attempt
    # The key of its queue, and its place among the attempts that were sent.
    queue: str
    place: int
    # Redis failed while it was out, so its loss says nothing about its task.
    is_excused: bool
    # The worker that began it.
    holder: str | None = None
    was_leased: bool = False
    last_seen: float = field(default_factory=time.monotonic)
    announced: float = field(default_factory=time.monotonic)


class Whereabouts:
    def __init__(self) -> None:
        self.traces: dict[str, Trace] = {}
        self._places = itertools.count()
        # For each queue, the last place that a worker has taken from it.
        self._taken: dict[str, int] = {}

    def add(self, attempt: Attempt, queue: str, is_excused: bool) -> None:
        self.traces[attempt.name] = Trace(attempt, queue, next(self._places), is_excused)

    def note_begun(self, attempt: str, worker: str) -> None:
        if trace := self.traces.get(attempt):
            trace.holder = worker
            self._taken[trace.queue] = max(trace.place, self._taken.get(trace.queue, -1))

    def excuse_all(self) -> None:
        """Workers need time to reconnect, so the grace period starts again."""
        for trace in self.traces.values():
            trace.is_excused, trace.was_leased, trace.last_seen = True, False, time.monotonic()

    def missing(self, census: Census, full_queues: Container[str]) -> list[str]:
        """Those that are lost, unless their answers have just come."""
        now, missing = time.monotonic(), []
        for name, trace in self.traces.items():
            worker = trace.holder or trace.attempt.worker
            is_orphan = worker is not None and not census.has(worker)
            if name in census.leased:
                trace.last_seen, trace.was_leased = now, True
            elif trace.was_leased or (is_orphan and not trace.is_excused):
                missing.append(name)
            elif self._waits(trace) and trace.queue in full_queues and not is_orphan:
                trace.last_seen = now
            elif now - trace.last_seen > _GRACE_SECONDS:
                missing.append(name)
        return missing

    def to_repeat(self) -> list[Attempt]:
        now = time.monotonic()
        waiting = filter(self._waits, self.traces.values())
        due = [trace for trace in waiting if now - trace.announced > _REPEAT_SECONDS]
        for trace in due:
            trace.announced = now
        return [trace.attempt for trace in due]

    def _waits(self, trace: Trace) -> bool:
        """Queues keep their order, so it has left its own once a later attempt has."""
        return trace.place > self._taken.get(trace.queue, -1)
