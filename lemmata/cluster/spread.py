"""Seeing each file of a `solve` through to one checked result."""

import functools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from lemmata._peano import InputError
from lemmata.aim.solution import Solution, Solved
from lemmata.aim.solve import Terms
from lemmata.cluster.courier import Courier, GivenUp, Order
from lemmata.cluster.solving import SolveReply, SolveTask, recheck_solved
from lemmata.cluster.task import Weights, read_reply
from lemmata.logic.theory import NamedStatement, Theory

_POLL_SECONDS = 0.25
# Reads a file, or raises `InputError`.
Reader = Callable[[str], tuple[Theory, Sequence[NamedStatement]]]


class Spread:
    """A file is read only when there is room to send it, so that thousands need little memory."""

    def __init__(self, courier: Courier, files: Sequence[str], read: Reader, terms: Terms) -> None:
        self._courier, self._files, self._read = courier, files, read
        self._terms, self._weights = terms, Weights.of(terms.agent)
        self._unsent = enumerate(files)
        # By the files' places.
        self._sent: dict[int, Future[Solved]] = {}
        self._out: set[Future[Solved]] = set()

    def results(self) -> Iterator[Solved]:
        """In the files' order. Once the terms are cancelled, those not back have no solutions."""
        for place, file in enumerate(self._files):
            while not self._is_back(place) and not self._terms.cancelled.is_set():
                self._send()
                self._out = wait(self._out, _POLL_SECONDS, FIRST_COMPLETED).not_done
            try:
                yield self._sent.pop(place).result() if self._is_back(place) else Solved([], None)
            except (InputError, GivenUp) as error:
                yield Solved([Solution("", "error", error=str(error), name=file, file=file)], None)

    def _is_back(self, place: int) -> bool:
        return place in self._sent and self._sent[place].done()

    def _send(self) -> None:
        while len(self._out) < 2 * self._courier.processes() + 2:
            if (unsent := next(self._unsent, None)) is None:
                return
            place, file = unsent
            self._sent[place] = self._submit(file)
            self._out.add(self._sent[place])

    def _submit(self, file: str) -> Future[Solved]:
        try:
            theory, goals = self._read(file)
        except InputError as error:
            refused: Future[Solved] = Future()
            refused.set_exception(error)
            return refused
        terms, digest = self._terms, self._weights.digest if self._weights else None
        task = SolveTask(
            theory.record(), list(goals), terms.timeout, terms.seed, digest, terms.plan.pretrained
        )
        check = functools.partial(_checked, theory, task, file)
        return self._courier.submit(Order(task, self._weights, name=file), check)


def _checked(theory: Theory, task: SolveTask, file: str, reply: bytes) -> Solved:
    return recheck_solved(theory, task, read_reply(reply, SolveReply), file)
