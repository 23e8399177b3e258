"""Seeing tasks through to one answer each, whatever happens to the workers.

A thread does it, so that workers get their next tasks while the caller is busy with its own work.
"""

import math
import queue
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lemmata.cluster.health import MAX_STRIKES, Health
from lemmata.cluster.meter import Meter
from lemmata.cluster.task import Receipt, Weights
from lemmata.cluster.transport import (
    DISMISSAL_SECONDS,
    Answered,
    Attempt,
    Began,
    Event,
    Lost,
    Message,
    Transport,
)

MAX_FAILURES = 3
# How long after a deadline the answers of running tasks are waited for.
_LATE_SECONDS = 10.0
_IDLE_SECONDS, _TIDYING_SECONDS = 0.5, 0.1
T = TypeVar("T")


class GivenUp(Exception):
    """A task has failed `MAX_FAILURES` times."""


class Overdue(Exception):
    """A task was not begun by its deadline, or not answered soon after it."""


@dataclass(eq=False)
class Order:
    task: Message
    weights: Weights | None = None
    # On the monotonic clock.
    deadline: float = math.inf
    # The caller is waiting for it, so it goes before those that were ordered ahead of time.
    is_urgent: bool = False
    # It is meant for this worker, while that is in use.
    worker: str | None = None
    # What warnings call it.
    name: str = "a task"


@dataclass(eq=False)
class _Errand:
    order: Order
    check: Callable[[bytes], Any]
    future: Future[Any] = field(default_factory=Future)
    failures: int = 0
    failed_on: Counter[str] = field(default_factory=Counter)
    # Also those that were lost, since a late answer counts.
    attempts: list[str] = field(default_factory=list)

    def is_wanted(self) -> bool:
        return not self.future.cancelled() and time.monotonic() < self.order.deadline


class Courier:
    """It owns the transport, and closes it."""

    def __init__(self, transport: Transport, warn: Callable[[str], None], threads: int = 1) -> None:
        """Up to `threads` answers are checked at once."""
        self._transport, self.warn = transport, warn
        self.meter, self._health = Meter(), Health()
        # How many processes each worker in use has, by its name.
        self.workers: Mapping[str, int] = dict(transport.workers())
        self._checkers = ThreadPoolExecutor(threads, thread_name_prefix="lemmata-check")
        self._inbox: queue.SimpleQueue[_Errand | None] = queue.SimpleQueue()
        self._is_closed = False
        # Only the thread touches the rest.
        self._open: set[_Errand] = set()
        self._urgent: deque[_Errand] = deque()
        self._ordinary: deque[_Errand] = deque()
        self._errands: dict[str, _Errand] = {}
        # The attempts that are out, each with its worker once that has begun it.
        self._awaited: dict[str, str | None] = {}
        self._next_tidying = 0.0
        self._thread = threading.Thread(target=self._serve, name="lemmata-courier", daemon=True)
        self._thread.start()

    def submit(self, order: Order, check: Callable[[bytes], T]) -> Future[T]:
        """What `check` makes of the first answer, or else `GivenUp` or `Overdue`.

        Cancelling the future takes the task back, unless a worker has begun it.
        """
        self._inbox.put(errand := _Errand(order, check))
        return errand.future

    def processes(self) -> int:
        return sum(self.workers.values())

    def close(self) -> None:
        self._is_closed = True
        self._inbox.put(None)
        self._thread.join()
        self._checkers.shutdown(cancel_futures=True)

    def _serve(self) -> None:
        try:
            while not self._is_closed:
                self._take_orders()
                self._drop_unwanted()
                self._send()
                for event in self._transport.poll():
                    self._receive(event)
        except Exception as error:  # raised to whoever waits for a task, now or later
            while not self._is_closed:
                for errand in list(self._open):
                    self._fail(errand, error)
                self._take_orders()
        finally:
            self._transport.close()

    def _take_orders(self) -> None:
        for errand in self._arrivals(0 if self._open or self._awaited else _IDLE_SECONDS):
            self._open.add(errand)
            (self._urgent if errand.order.is_urgent else self._ordinary).append(errand)

    def _arrivals(self, patience: float) -> Iterator[_Errand]:
        try:
            while errand := self._inbox.get(timeout=patience):
                yield errand
                patience = 0
        except queue.Empty:
            return

    def _drop_unwanted(self) -> None:
        if (now := time.monotonic()) < self._next_tidying:
            return
        self._next_tidying = now + _TIDYING_SECONDS
        for errand in [each for each in self._open if each.future.cancelled()]:
            self._settle(errand)
        overdue = [each for each in self._open if each.order.deadline <= now]
        unwanted = [
            attempt
            for attempt, worker in self._awaited.items()
            if worker is None
            and (attempt not in self._errands or self._errands[attempt].order.deadline <= now)
        ]
        for attempt in self._transport.withdraw(unwanted) if unwanted else []:
            del self._awaited[attempt]
        for errand in overdue:
            running = [attempt for attempt in errand.attempts if attempt in self._awaited]
            if not running or now > errand.order.deadline + _LATE_SECONDS:
                for attempt in running:
                    self._transport.abandon(attempt)
                    self._end(attempt, 0.0)
                self._fail(errand, Overdue())

    def _send(self) -> None:
        self.workers = dict(self._transport.workers())
        self.meter.count(self.processes())
        for waiting in (self._urgent, self._ordinary):
            is_urgent, attempts = waiting is self._urgent, list[Attempt]()
            room = self._transport.make_room(len(waiting), is_urgent) if waiting else 0
            while waiting and len(attempts) < room:
                if (errand := waiting.popleft()) in self._open and errand.is_wanted():
                    attempts.append(self._attempt(errand, is_urgent))
            if attempts:
                self._transport.send(attempts)

    def _attempt(self, errand: _Errand, is_urgent: bool) -> Attempt:
        order, name = errand.order, uuid.uuid4().hex
        worker = self._health.elsewhere(self.workers, errand.failed_on)
        if worker is None and order.worker in self.workers:
            worker = order.worker
        errand.attempts.append(name)
        self._errands[name], self._awaited[name] = errand, None
        return Attempt(name, order.task, order.weights, order.deadline, is_urgent, worker)

    def _receive(self, event: Event) -> None:
        was_awaited, worker = event.attempt in self._awaited, self._awaited.get(event.attempt)
        if isinstance(event, Began):
            if was_awaited:
                self._awaited[event.attempt] = event.worker
                self.meter.begin(event.attempt, event.moment)
            return
        receipt = Receipt.of(event.reply) if isinstance(event, Answered) else Receipt()
        is_answer = receipt.failure is None and not receipt.lacks_weights
        self._end(event.attempt, receipt.seconds if is_answer else 0.0)
        if (errand := self._errands.get(event.attempt)) is None:
            return
        if isinstance(event, Answered) and is_answer:
            self._accept(errand, event.reply, worker)
        elif was_awaited:
            self._try_again(errand, event if isinstance(event, Lost) else _loss(receipt), worker)

    def _accept(self, errand: _Errand, reply: bytes, worker: str | None) -> None:
        for sick in self._health.note_success(worker, errand.failed_on):
            self.warn(
                f"the worker {sick} gets no tasks for {DISMISSAL_SECONDS // 60} minutes: "
                f"it failed {MAX_STRIKES} in a row that others could do"
            )
            self._transport.dismiss(sick)
        if self._settle(errand):
            self._checkers.submit(_check, errand, reply)

    def _try_again(self, errand: _Errand, lost: Lost, worker: str | None) -> None:
        errand.failures += lost.is_suspect
        errand.failed_on.update([worker] if worker and lost.is_suspect else [])
        if errand.failures >= MAX_FAILURES:
            self._fail(errand, GivenUp(f"failed {MAX_FAILURES} times: {lost.reason}"))
            return
        where = f" (on {worker})" if worker else ""
        self.warn(f"sending {errand.order.name} again: {lost.reason}{where}")
        self._urgent.appendleft(errand)

    def _end(self, attempt: str, seconds: float) -> None:
        self._awaited.pop(attempt, None)
        self.meter.end(attempt, seconds)

    def _fail(self, errand: _Errand, error: Exception) -> None:
        if self._settle(errand):
            errand.future.set_exception(error)

    def _settle(self, errand: _Errand) -> bool:
        """No more answers count for it. Says whether its result is still wanted."""
        self._open.remove(errand)
        for attempt in errand.attempts:
            del self._errands[attempt]
        return errand.future.set_running_or_notify_cancel()


def _loss(receipt: Receipt) -> Lost:
    reason = receipt.failure or "its worker could not get the weights"
    return Lost("", reason, is_suspect=receipt.failure is not None)


def _check(errand: _Errand, reply: bytes) -> None:
    try:
        errand.future.set_result(errand.check(reply))
    except BaseException as error:  # raised to whoever waits for it
        errand.future.set_exception(error)
