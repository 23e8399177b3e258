"""Reaching Celery workers through Redis, and noticing what either has lost."""

import contextlib
import functools
import math
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, cast

import msgspec
import redis
from kombu.exceptions import OperationalError

from lemmata.cluster.address import Address
from lemmata.cluster.broker import EXPIRY_SECONDS, QUEUE, TASK_NAME, Keys, append
from lemmata.cluster.celery_app import app
from lemmata.cluster.census import Census
from lemmata.cluster.task import Weights
from lemmata.cluster.transport import Answered, Lost, Message

_CHUNK_BYTES = 4 << 20
_SWEEP_SECONDS = 0.5
# An attempt may be in no queue and under no lease for this long, as it passes between them.
_GRACE_SECONDS = 4.0
_REMINDER_SECONDS = 60.0
# While other runs keep the queue full, a lost message looks like one that waits. So it is repeated.
_REPEAT_SECONDS = 60.0
# Celery kills a task this long after the search should have stopped by itself.
_HARD_LIMIT_MARGIN = 300.0


@dataclass
class _Attempt:
    # Tells the workers of it. Of those that hear, only the first can claim it.
    announce: Callable[[], object]
    last_seen: float = field(default_factory=time.monotonic)
    announced: float = field(default_factory=time.monotonic)
    # Redis failed while it was out, so its loss says nothing about its task.
    is_excused: bool = False


class RedisTransport:
    def __init__(self, address: Address, warn: Callable[[str], None]) -> None:
        self._address, self._warn = address, warn
        self._client = address.connect()
        # A resumed run gets new keys, so nothing from its last teacher is taken for an answer.
        self._keys = Keys(uuid.uuid4().hex)
        self._attempts: dict[str, _Attempt] = {}
        self._weights: Weights | None = None
        self._census = Census()
        self._clock_offset = 0.0
        self._next_sweep = 0.0
        self._is_down = self._was_alive = False
        self._complaint: tuple[str | None, float] = (None, 0.0)
        with self._surviving():
            self._sweep()

    def make_room(self, wanted: int) -> int:
        """Keeps the queue short, so that runs that share it take turns."""
        window = 0 if self._is_down else 2 * self._census.slots + 2
        return max(min(wanted, window - len(self._attempts)), 0)

    def send(self, attempt: str, task: Message, weights: Weights | None, deadline: float) -> None:
        limit = min(deadline - time.monotonic(), task.time_limit()) + _HARD_LIMIT_MARGIN
        ends = None if deadline == math.inf else deadline + self._clock_offset
        announce = functools.partial(
            app.send_task,
            TASK_NAME,
            (self._keys.run, attempt, ends),
            task_id=attempt,
            ignore_result=True,
            time_limit=None if limit == math.inf else math.ceil(limit),
        )
        self._attempts[attempt] = _Attempt(announce, is_excused=self._is_down)
        if self._is_down:
            return
        with self._surviving():
            if weights is not None and weights is not self._weights:
                self._publish(weights)
            self._client.set(self._keys.task(attempt), msgspec.json.encode(task), ex=EXPIRY_SECONDS)
            announce()

    def poll(self) -> list[Answered | Lost]:
        events: list[Answered | Lost] = []
        if self._is_down:
            time.sleep(_SWEEP_SECONDS)
        with self._surviving():
            is_due = time.monotonic() >= self._next_sweep
            overdue = self._sweep() if is_due else []
            # Answers are read after the sweep, so one that ended its lease is not taken for lost.
            for answer in self._answers():
                attempt, _, reply = answer.partition(b" ")
                events.append(Answered(attempt.decode(errors="replace"), reply))
                self._attempts.pop(events[-1].attempt, None)
            for name in [name for name in overdue if name in self._attempts]:
                was_begun = not self._client.delete(self._keys.task(name))
                is_suspect = not self._attempts.pop(name).is_excused and was_begun
                reason = "its worker died or froze" if is_suspect else "it was lost on its way"
                events.append(Lost(name, reason, is_suspect))
        return events

    def withdraw_unstarted(self) -> list[str]:
        """Their messages stay in the queue, and a worker that takes one finds nothing to claim."""
        withdrawn = []
        with self._surviving():
            for attempt in list(self._attempts):
                if self._client.delete(self._keys.task(attempt)):
                    withdrawn.append(attempt)
                    del self._attempts[attempt]
            self._client.expire(QUEUE, EXPIRY_SECONDS)
        return withdrawn

    def withdraw_all(self) -> None:
        if self._attempts and not self._is_down:
            self.withdraw_unstarted()
        self._attempts.clear()

    def close(self) -> None:
        self.withdraw_all()
        if not self._is_down:
            with contextlib.suppress(redis.RedisError):
                self._client.delete(self._keys.answers, *self._lasting_keys())
        self._client.close()

    def _answers(self) -> list[bytes]:
        first = cast(Any, self._client.blpop([self._keys.answers], timeout=_SWEEP_SECONDS))
        if first is None:
            return []
        pipeline = self._client.pipeline()
        pipeline.lrange(self._keys.answers, 0, -1)
        pipeline.delete(self._keys.answers)
        return [first[1], *pipeline.execute()[0]]

    def _sweep(self) -> list[str]:
        """Renews the run's keys, and names the attempts that nobody has held for too long."""
        seconds, microseconds = self._client.time()
        self._clock_offset = seconds + microseconds / 1e6 - time.monotonic()
        if self._client.set(self._keys.alive, 1, ex=EXPIRY_SECONDS, nx=True) and self._was_alive:
            self._warn("Redis has lost this run's data; sending it again")
            self._excuse_all()
        if self._weights and not self._client.exists(self._keys.weights(self._weights.digest)):
            self._publish(self._weights)
        pipeline = self._client.pipeline(transaction=False)
        for key in [*map(self._keys.task, self._attempts), *self._lasting_keys(), QUEUE]:
            pipeline.expire(key, EXPIRY_SECONDS)
        # Only a key that exists can be renewed, and an empty queue has none.
        *exist, has_queue = pipeline.execute()
        unclaimed = {name for name, exists in zip(self._attempts, exist, strict=False) if exists}
        queued, self._census = unclaimed if has_queue else set(), Census.take(self._client)
        if self._is_down:
            self._warn(f"Redis at {self._address.shown} is back")
            self._excuse_all()
        self._is_down, self._was_alive = False, True
        self._complain(self._census.complaint(self._address))
        now = time.monotonic()
        self._next_sweep = now + _SWEEP_SECONDS
        for name, attempt in self._attempts.items():
            if name in queued or name in self._census.leased:
                attempt.last_seen = now
            if name in queued and self._census.slots and now - attempt.announced > _REPEAT_SECONDS:
                attempt.announce()
                attempt.announced = now
        return [name for name, a in self._attempts.items() if now - a.last_seen > _GRACE_SECONDS]

    def _publish(self, weights: Weights) -> None:
        """The chunks gather under another name, so that workers see all of them or none."""
        key = self._keys.weights(weights.digest)
        partial = f"{key}:partial"
        self._client.delete(partial)
        for start in range(0, len(weights.content), _CHUNK_BYTES):
            append(self._client, partial, weights.content[start : start + _CHUNK_BYTES])
        if self._weights is not None:
            self._client.delete(self._keys.weights(self._weights.digest))
        self._client.rename(partial, key)
        self._weights = weights

    def _lasting_keys(self) -> list[str]:
        weights = [] if self._weights is None else [self._keys.weights(self._weights.digest)]
        return [self._keys.alive, *weights]

    def _excuse_all(self) -> None:
        """Workers need time to reconnect, so the grace period starts again."""
        for name in self._attempts:
            self._attempts[name] = _Attempt(self._attempts[name].announce, is_excused=True)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, OperationalError) as error:
            if not self._is_down or time.monotonic() > self._complaint[1]:
                self._complain(f"{self._address.explain(error)}. Waiting for it")
            self._is_down, self._next_sweep = True, 0.0

    def _complain(self, complaint: str | None) -> None:
        """Says what is new at once, and what is still so now and then."""
        last, reminder = self._complaint
        if complaint != last or time.monotonic() > reminder:
            self._complaint = (complaint, time.monotonic() + _REMINDER_SECONDS)
            if complaint is not None:
                self._warn(complaint)
