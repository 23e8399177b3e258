"""Having the workers search: at once with the teacher's agent, or ahead of time by a plan."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lemmata.cluster.courier import Courier
from lemmata.cluster.delivery import Delivery
from lemmata.cluster.journal import Journal
from lemmata.cluster.task import Task, Weights, make_tasks
from lemmata.logic.theory import Theory
from lemmata.loop.learner import Learner
from lemmata.loop.records import Planned, Work
from lemmata.prover.results import SearchResult
from lemmata.run.monitoring import display


class Searcher:
    """Each result has passed this process's kernel, given the lemmas of its search."""

    def __init__(
        self,
        learner: Learner,
        courier: Courier,
        task_size: int,
        journal_path: Callable[[int], Path],
    ) -> None:
        self._learner, self._courier, self._task_size = learner, courier, task_size
        # Searches are kept by iteration, so that a resumed run repeats none.
        self._journal_path, self._journals = journal_path, dict[int, Journal]()
        self._iteration = 0
        self._sent: dict[int, Delivery] = {}

    def move_on(self, iteration: int) -> None:
        """The state before this iteration is saved."""
        self._iteration = iteration
        self._journals = {n: each for n, each in self._journals.items() if n >= iteration}

    def search(
        self, doing: str, work: Sequence[Work], deadline: float, rules: Theory | None = None
    ) -> list[SearchResult]:
        """These go before any plan's. `rules` are by default the library's."""
        return self.await_results(doing, self.begin(work, deadline, rules))

    def begin(self, work: Sequence[Work], deadline: float, rules: Theory | None = None) -> Delivery:
        rules, weights = rules or self._learner.rules, self._learner.weights
        tasks = self._tasks(rules, work, weights)
        journal = self._journal(self._iteration)
        return Delivery(
            self._courier, rules, weights, tasks, journal=journal, deadline=deadline, is_urgent=True
        )

    def send(self, plan: Planned, deadline: float) -> None:
        rules = self._learner.agent.theory.with_lemmas(plan.lemmas)
        tasks, journal = self._tasks(rules, plan.work, plan.weights), self._journal(plan.number)
        self._sent[plan.number] = Delivery(
            self._courier, rules, plan.weights, tasks, journal=journal, deadline=deadline
        )

    def collect(self, plan: Planned) -> list[SearchResult]:
        return self.await_results("searching", self._sent.pop(plan.number))

    def take_back(self) -> None:
        """Takes back the plans' tasks that no worker has begun."""
        while self._sent:
            self._sent.popitem()[1].cancel()

    def await_results(self, doing: str, delivery: Delivery) -> list[SearchResult]:
        results: list[SearchResult] = []
        with display.bar(doing, delivery.statements) as bar:
            for returned in delivery:
                results += returned
                bar.update(len(returned))
        for reason in dict.fromkeys(result.error for result in results if result.error):
            display.warn(f"a search failed: {reason}")
        return results

    def _tasks(self, rules: Theory, work: Sequence[Work], weights: Weights | None) -> list[Task]:
        return [
            task
            for statements, settings in work
            for task in make_tasks(rules, statements, settings, weights, self._task_size)
        ]

    def _journal(self, iteration: int) -> Journal:
        if iteration not in self._journals:
            self._journals[iteration] = Journal(self._journal_path(iteration))
        return self._journals[iteration]
