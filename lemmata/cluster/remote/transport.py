"""Reaching Celery workers through Redis, and noticing what either has lost."""

import contextlib
import math
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, cast

import msgspec
import redis
from kombu.exceptions import OperationalError

from lemmata.cluster.remote.address import Address
from lemmata.cluster.remote.broker import BEGAN, EXPIRY_SECONDS, TASK_NAME, Keys, dismissal_key
from lemmata.cluster.remote.celery_app import app
from lemmata.cluster.remote.census import Census
from lemmata.cluster.remote.queues import Route
from lemmata.cluster.remote.weight_store import WeightStore
from lemmata.cluster.remote.whereabouts import Whereabouts
from lemmata.cluster.transport import DISMISSAL_SECONDS, Answered, Attempt, Began, Event, Lost

_POLL_SECONDS = 0.05
_SWEEP_SECONDS = 0.5
_RENEWAL_SECONDS = _REMINDER_SECONDS = 60.0
# Celery kills a task this long after the search should have stopped by itself.
_HARD_LIMIT_MARGIN = 300.0


class RedisTransport:
    def __init__(self, address: Address, warn: Callable[[str], None]) -> None:
        self._address, self._warn = address, warn
        self._client = address.connect()
        # A resumed run gets new keys, so nothing from its last teacher is taken for an answer.
        self._keys = Keys(uuid.uuid4().hex)
        self._weights, self._out = WeightStore(self._client, self._keys), Whereabouts()
        self._census = Census()
        self._clock_offset = self._next_sweep = self._next_renewal = 0.0
        self._is_down = self._was_alive = False
        self._complaint: tuple[str | None, float] = (None, 0.0)
        with self._surviving():
            self._sweep()

    def workers(self) -> Mapping[str, int]:
        return self._census.workers

    def make_room(self, wanted: int, is_urgent: bool) -> int:
        """Keeps the queue short, so that runs that share it take turns."""
        window = 0 if self._is_down else 2 * sum(self.workers().values()) + 2
        out = sum(trace.attempt.is_urgent == is_urgent for trace in self._out.traces.values())
        return max(min(wanted, window - out), 0)

    def send(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            self._out.add(attempt, Route.of(attempt).key, is_excused=self._is_down)
        if self._is_down:
            return
        with self._surviving():
            pipeline = self._client.pipeline(transaction=False)
            for attempt in attempts:
                if attempt.weights is not None:
                    self._weights.offer(attempt.weights)
                message = msgspec.json.encode(attempt.task)
                pipeline.set(self._keys.task(attempt.name), message, ex=EXPIRY_SECONDS)
            pipeline.execute()
            self._announce(attempts)

    def poll(self) -> list[Event]:
        events: list[Event] = []
        if self._is_down:
            time.sleep(_SWEEP_SECONDS)
        with self._surviving():
            missing = self._sweep() if time.monotonic() >= self._next_sweep else []
            # Answers are read after the sweep, so one that ended its lease is not taken for lost.
            events += map(self._read, self._news())
            for name in [name for name in missing if name in self._out.traces]:
                was_begun = not self._client.delete(self._keys.task(name))
                is_suspect = not self._out.traces.pop(name).is_excused and was_begun
                reason = "its worker died or froze" if is_suspect else "it was lost on its way"
                events.append(Lost(name, reason, is_suspect))
        return events

    def withdraw(self, attempts: Sequence[str]) -> list[str]:
        """Their messages stay in the queue, and a worker that takes one finds nothing to claim."""
        withdrawn: list[str] = []
        if not self._is_down:
            with self._surviving():
                pipeline = self._client.pipeline(transaction=False)
                for attempt in attempts:
                    pipeline.delete(self._keys.task(attempt))
                were_there = zip(attempts, pipeline.execute(), strict=True)
                withdrawn = [attempt for attempt, was_there in were_there if was_there]
        for attempt in withdrawn:
            self.abandon(attempt)
        return withdrawn

    def abandon(self, attempt: str) -> None:
        self._out.traces.pop(attempt, None)

    def dismiss(self, worker: str) -> None:
        with self._surviving():
            self._client.set(dismissal_key(worker), 1, ex=DISMISSAL_SECONDS)
            self._next_sweep = 0.0

    def close(self) -> None:
        if not self._is_down:
            with contextlib.suppress(redis.RedisError):
                self._client.delete(self._keys.answers, *self._lasting_keys())
        self._client.close()

    def _announce(self, attempts: Sequence[Attempt]) -> None:
        """Tells the workers of them. Of those that hear of one, only the first can claim it."""
        routes = [*map(Route.of, attempts)]
        with cast(Any, app).producer_or_acquire() as producer, producer.batch():
            for attempt, route in zip(attempts, routes, strict=True):
                limit = min(attempt.deadline - time.monotonic(), attempt.task.time_limit())
                ends = attempt.deadline + self._clock_offset
                app.send_task(
                    TASK_NAME,
                    (self._keys.run, attempt.name, None if ends == math.inf else ends),
                    task_id=attempt.name,
                    ignore_result=True,
                    time_limit=None if limit == math.inf else math.ceil(limit + _HARD_LIMIT_MARGIN),
                    queue=cast(Any, route.queue),
                    priority=route.priority,
                    producer=producer,
                )
        self._renew(list({route.key for route in routes}))

    def _news(self) -> list[bytes]:
        first = cast(Any, self._client.blpop([self._keys.answers], timeout=_POLL_SECONDS))
        if first is None:
            return []
        pipeline = self._client.pipeline()
        pipeline.lrange(self._keys.answers, 0, -1)
        pipeline.delete(self._keys.answers)
        return [first[1], *pipeline.execute()[0]]

    def _read(self, item: bytes) -> Event:
        head, _, body = item.partition(b" ")
        if head == BEGAN:
            with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
                began = msgspec.json.decode(body, type=Began)
                self._out.note_begun(began.attempt, began.worker)
                return began._replace(moment=began.moment - self._clock_offset)
        answer = Answered(head.decode(errors="replace"), body)
        self.abandon(answer.attempt)
        return answer

    def _sweep(self) -> list[str]:
        """Renews the run's keys, counts the workers, and names the attempts that nobody holds."""
        seconds, microseconds = self._client.time()
        self._clock_offset = seconds + microseconds / 1e6 - time.monotonic()
        if self._client.set(self._keys.alive, 1, ex=EXPIRY_SECONDS, nx=True) and self._was_alive:
            self._warn("Redis has lost this run's data; sending it again")
            self._out.excuse_all()
        traces = self._out.traces.values()
        self._weights.tidy({each.attempt.weights.digest for each in traces if each.attempt.weights})
        if time.monotonic() >= self._next_renewal:
            self._renew(self._lasting_keys())
            self._next_renewal = time.monotonic() + _RENEWAL_SECONDS
        # An empty queue has no key.
        full_queues = self._renew(list({trace.queue for trace in traces}))
        self._census = Census.take(self._client)
        if self._is_down:
            self._warn(f"Redis at {self._address.shown} is back")
            self._out.excuse_all()
        self._is_down, self._was_alive = False, True
        self._complain(self._census.complaint(self._address))
        self._next_sweep = time.monotonic() + _SWEEP_SECONDS
        if self.workers() and (unheard := self._out.to_repeat()):
            self._announce(unheard)
        return self._out.missing(self._census, full_queues)

    def _renew(self, keys: Sequence[str]) -> set[str]:
        """Gives those that exist."""
        pipeline = self._client.pipeline(transaction=False)
        for key in keys:
            pipeline.expire(key, EXPIRY_SECONDS)
        return {key for key, exists in zip(keys, pipeline.execute(), strict=True) if exists}

    def _lasting_keys(self) -> list[str]:
        return [self._keys.alive, *self._weights.keys(), *map(self._keys.task, self._out.traces)]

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
