"""Seeing each file of a `solve` through to one checked result, whatever happens to the workers."""

import math
import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence

import msgspec

from lemmata._peano import InputError
from lemmata.aim.solution import Solution, Solved
from lemmata.aim.solve import Terms
from lemmata.cluster.delivery import MAX_FAILURES
from lemmata.cluster.solving import SolveReply, SolveTask, rechecked
from lemmata.cluster.task import Weights
from lemmata.cluster.transport import Answered, Lost, Transport
from lemmata.logic.theory import NamedStatement, Theory

# Reads a file, or raises `InputError`.
Reader = Callable[[str], tuple[Theory, Sequence[NamedStatement]]]


class Spread:
    """A file is read only when there is room to send it, so that thousands need little memory."""

    def __init__(
        self,
        transport: Transport,
        files: Sequence[str],
        read: Reader,
        terms: Terms,
        warn: Callable[[str], None],
    ) -> None:
        self._transport, self._files, self._read = transport, files, read
        self._terms, self._warn, self._weights = terms, warn, Weights.of(terms.agent)
        # Files are known by their places.
        self._waiting = deque(range(len(files)))
        self._open: dict[int, tuple[Theory, SolveTask]] = {}
        self._solved: dict[int, Solved] = {}
        self._failures = Counter[int]()
        self._attempts: dict[str, int] = {}
        self._awaited: set[str] = set()

    def results(self) -> Iterator[Solved]:
        """In the files' order. Once the terms are cancelled, those not back have no solutions."""
        for place in range(len(self._files)):
            while place not in self._solved and not self._terms.cancelled.is_set():
                self._send()
                for event in self._transport.poll() if self._open else []:
                    self._receive(event)
            yield self._solved.pop(place, Solved([], None))

    def _send(self) -> None:
        if not (room := self._transport.make_room(len(self._waiting))) and not self._open:
            # Redis is away, and polling is what notices its return.
            self._transport.poll()
        for _ in range(room):
            place = self._waiting.popleft()
            if place in self._open or self._opens(place):
                attempt = uuid.uuid4().hex
                self._attempts[attempt] = place
                self._awaited.add(attempt)
                self._transport.send(attempt, self._open[place][1], self._weights, math.inf)

    def _opens(self, place: int) -> bool:
        try:
            theory, goals = self._read(self._files[place])
        except InputError as error:
            self._fail(place, str(error))
            return False
        terms, digest = self._terms, self._weights.digest if self._weights else None
        task = SolveTask(theory.record(), list(goals), terms.timeout, terms.seed, digest)
        self._open[place] = theory, task
        return True

    def _receive(self, event: Answered | Lost) -> None:
        place, was_awaited = self._attempts.get(event.attempt), event.attempt in self._awaited
        self._awaited.discard(event.attempt)
        if place is None or place not in self._open:
            return
        lost = self._check(place, event) if isinstance(event, Answered) else event
        if lost is not None and was_awaited:
            self._failures[place] += lost.is_suspect
            if self._failures[place] < MAX_FAILURES:
                self._warn(f"sending {self._files[place]} again: {lost.reason}")
                self._waiting.appendleft(place)
            else:
                self._fail(place, f"failed {MAX_FAILURES} times: {lost.reason}")

    def _check(self, place: int, answer: Answered) -> Lost | None:
        try:
            reply = msgspec.json.decode(answer.reply, type=SolveReply)
            if reply.lacks_weights:
                return Lost(answer.attempt, "its worker could not get the weights", False)
            if reply.failure is not None:
                return Lost(answer.attempt, reply.failure, is_suspect=True)
            self._finish(place, rechecked(*self._open[place], reply, self._files[place]))
        except InputError as error:
            self._fail(place, str(error))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            self._fail(place, f"the worker's answer is malformed: {error}")
        return None

    def _fail(self, place: int, reason: str) -> None:
        file = self._files[place]
        self._finish(
            place, Solved([Solution("", "error", error=reason, name=file, file=file)], None)
        )

    def _finish(self, place: int, solved: Solved) -> None:
        self._solved[place] = solved
        self._open.pop(place, None)
        # A late answer may come for a file that waits to be sent again.
        if place in self._waiting:
            self._waiting.remove(place)
