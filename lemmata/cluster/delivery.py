"""Seeing each task through to one checked result, whatever happens to the workers."""

import math
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import msgspec

from lemmata.cluster.journal import Journal
from lemmata.cluster.recheck import rechecked
from lemmata.cluster.task import Reply, Task, Weights
from lemmata.cluster.transport import Answered, Lost, Transport
from lemmata.logic.theory import Theory
from lemmata.prover.results import SearchResult

# A task that has failed this often is split into its statements, or if it has one, given up.
MAX_FAILURES = 3
# How long after a deadline the answers of running tasks are waited for.
_LATE_SECONDS = 10.0


@dataclass(eq=False)
class _Part:
    """A task, or one statement of a task that was split."""

    task: Task
    number: int
    failures: int = 0
    results: list[SearchResult] | None = None
    pieces: list["_Part"] = field(default_factory=list)

    def is_open(self) -> bool:
        return self.results is None and not self.pieces


class Delivery:
    def __init__(
        self,
        transport: Transport,
        theory: Theory,
        weights: Weights | None,
        *,
        warn: Callable[[str], None],
        journal: Journal | None = None,
        deadline: float = math.inf,
    ) -> None:
        self._transport, self._theory, self._weights = transport, theory, weights
        self._warn, self._journal, self._deadline = warn, journal, deadline
        self._wholes: list[_Part] = []
        self._waiting: deque[_Part] = deque()
        self._attempts: dict[str, _Part] = {}
        self._awaited: set[str] = set()

    def run(self, tasks: Sequence[Task]) -> Iterator[list[SearchResult]]:
        """Each task's results, in the tasks' order.

        At the deadline, running tasks end as out of time and those not begun are left out.
        """
        self._wholes = [_Part(task, number) for number, task in enumerate(tasks)]
        for whole in self._wholes:
            if self._journal and (recalled := self._journal.recall(whole.task)) is not None:
                whole.results = rechecked(self._theory, whole.task, recalled, self._warn)
        self._waiting.extend(whole for whole in self._wholes if whole.is_open())
        try:
            for whole in self._wholes:
                while whole.results is None and self._advance():
                    pass
                if whole.results is not None:
                    yield whole.results
        finally:
            self._transport.withdraw_all()

    def _advance(self) -> bool:
        """Sends and receives once. Says whether more may come."""
        self._send()
        if (overdue := time.monotonic() - self._deadline) > 0:
            self._awaited.difference_update(self._transport.withdraw_unstarted())
            if not self._awaited or overdue > _LATE_SECONDS:
                return False
        events = self._transport.poll()
        # Workers get their next tasks before these answers are checked.
        self._send()
        for event in events:
            part, was_awaited = self._attempts.get(event.attempt), event.attempt in self._awaited
            self._awaited.discard(event.attempt)
            if part is None or not part.is_open():
                continue
            lost = self._receive(part, event) if isinstance(event, Answered) else event
            if lost is not None and was_awaited:
                self._try_again(part, lost)
        return True

    def _send(self) -> None:
        if time.monotonic() >= self._deadline:
            return
        for _ in range(self._transport.make_room(len(self._waiting))):
            if (part := self._waiting.popleft()).is_open():
                attempt = uuid.uuid4().hex
                self._attempts[attempt] = part
                self._awaited.add(attempt)
                self._transport.send(attempt, part.task, self._weights, self._deadline)

    def _receive(self, part: _Part, answer: Answered) -> Lost | None:
        try:
            reply = msgspec.json.decode(answer.reply, type=Reply)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            self._finish(part, part.task.failed(f"the worker's answer is malformed: {error}"))
            return None
        if reply.lacks_weights:
            return Lost(answer.attempt, "its worker could not get the weights", is_suspect=False)
        if reply.failure is not None:
            return Lost(answer.attempt, reply.failure, is_suspect=True)
        self._finish(part, rechecked(self._theory, part.task, reply.results, self._warn))
        return None

    def _try_again(self, part: _Part, lost: Lost) -> None:
        part.failures += lost.is_suspect
        if part.failures < MAX_FAILURES:
            self._warn(f"sending a task again: {lost.reason}")
            self._waiting.appendleft(part)
        elif len(part.task.statements) > 1:
            self._warn(f"splitting a task that failed {MAX_FAILURES} times: {lost.reason}")
            part.pieces = [_Part(piece, part.number) for piece in part.task.split()]
            self._waiting.extendleft(reversed(part.pieces))
        else:
            self._finish(part, part.task.failed(f"failed {MAX_FAILURES} times: {lost.reason}"))

    def _finish(self, part: _Part, results: list[SearchResult]) -> None:
        part.results, whole = results, self._wholes[part.number]
        if whole.pieces and all(piece.results for piece in whole.pieces):
            whole.results = [result for piece in whole.pieces for result in piece.results or []]
        # An error may be the workers' fault, and is worth another try after a restart.
        if self._journal and whole.results and not any(each.error for each in whole.results):
            self._journal.record(whole.task, whole.results)
