"""Celery's queues: one that all workers share, and one of its own for each."""

from typing import NamedTuple, Self

from kombu import Queue
from kombu.transport.redis import Channel

from lemmata.cluster.remote.broker import QUEUE
from lemmata.cluster.transport import Attempt

# On Redis the lowest goes first.
_URGENT, _ORDINARY = 0, 9


def queue_for(worker: str | None) -> Queue:
    """Messages go to a queue by its name, so declaring it would only leave a key behind."""
    return Queue(QUEUE if worker is None else f"{QUEUE}@{worker}", no_declare=True)


class Route(NamedTuple):
    queue: Queue
    priority: int
    # Of the list in Redis, of which kombu keeps one for each priority.
    key: str

    @classmethod
    def of(cls, attempt: Attempt) -> Self:
        queue = queue_for(attempt.worker)
        if attempt.is_urgent:
            return cls(queue, _URGENT, queue.name)
        return cls(queue, _ORDINARY, f"{queue.name}{Channel.sep}{_ORDINARY}")
