"""Having searches made: each task ends in checked results, and none is made twice."""

import functools
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from lemmata._peano import InputError
from lemmata.cluster.courier import Courier, GivenUp, Order, Overdue
from lemmata.cluster.journal import Journal
from lemmata.cluster.recheck import rechecked
from lemmata.cluster.task import Reply, Task, Weights, read_reply
from lemmata.logic.theory import Theory
from lemmata.prover.results import SearchResult

Results = list[SearchResult]


class Delivery:
    """The tasks set out as soon as it is made."""

    def __init__(
        self,
        courier: Courier,
        theory: Theory,
        weights: Weights | None,
        tasks: Sequence[Task],
        *,
        journal: Journal | None = None,
        deadline: float = math.inf,
        is_urgent: bool = False,
    ) -> None:
        self._courier, self._theory, self._weights = courier, theory, weights
        self._journal, self._deadline = journal, deadline
        self.statements = sum(len(task.statements) for task in tasks)
        self._sent = [(task, self._submit(task, is_urgent)) for task in tasks]

    def __iter__(self) -> Iterator[Results]:
        """Each task's results, in the tasks' order.

        At the deadline, running tasks end as out of time and those not begun have none.
        """
        for task, future in self._sent:
            yield self._await(task, future)

    def cancel(self) -> None:
        for _, future in self._sent:
            future.cancel()

    def _submit(self, task: Task, is_urgent: bool) -> Future[Results]:
        if self._journal and (recalled := self._journal.recall(task)) is not None:
            future: Future[Results] = Future()
            future.set_result(rechecked(self._theory, task, recalled, self._courier.warn))
            return future
        order = Order(task, self._weights, self._deadline, is_urgent)
        return self._courier.submit(order, functools.partial(self._check, task))

    def _check(self, task: Task, reply: bytes) -> Results:
        try:
            sent = read_reply(reply, Reply).results
        except InputError as error:
            return task.failed(str(error))
        results = rechecked(self._theory, task, sent, self._courier.warn)
        # An error may be the workers' fault, and is worth another try after a restart.
        if self._journal and not any(each.error for each in results):
            self._journal.record(task, results)
        return results

    def _await(self, task: Task, future: Future[Results]) -> Results:
        try:
            return future.result()
        except Overdue:
            return []
        except GivenUp as failure:
            if len(task.statements) == 1:
                return task.failed(str(failure))
            self._courier.warn(f"splitting a task that {failure}")
        pieces = [(piece, self._submit(piece, is_urgent=True)) for piece in task.split()]
        return [result for piece in pieces for result in self._await(*piece)]
