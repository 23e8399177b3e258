"""Having the workers search with the teacher's agent."""

from collections.abc import Sequence

from lemmata.cluster.delivery import Delivery
from lemmata.cluster.journal import Journal
from lemmata.cluster.task import make_tasks
from lemmata.cluster.transport import Transport
from lemmata.logic.theory import Theory
from lemmata.loop.learner import Learner
from lemmata.prover.results import SearchResult
from lemmata.prover.settings import SearchSettings
from lemmata.run.monitoring import display

Work = tuple[Sequence[str], SearchSettings]


class Searcher:
    def __init__(self, learner: Learner, transport: Transport, task_size: int) -> None:
        self._learner, self._transport, self._task_size = learner, transport, task_size
        # Where the searches of the present agent are kept, so that none is repeated.
        self.journal: Journal | None = None

    def search(
        self, doing: str, work: Sequence[Work], deadline: float, rules: Theory | None = None
    ) -> list[SearchResult]:
        """Each result has passed this process's kernel, given `rules`: by default the library."""
        rules, weights = rules or self._learner.rules, self._learner.weights
        tasks = [
            task
            for statements, settings in work
            for task in make_tasks(rules, statements, settings, weights, self._task_size)
        ]
        delivery = Delivery(
            self._transport,
            rules,
            weights,
            warn=display.warn,
            journal=self.journal,
            deadline=deadline,
        )
        results: list[SearchResult] = []
        with display.bar(doing, sum(len(task.statements) for task in tasks)) as bar:
            for returned in delivery.run(tasks):
                results += returned
                bar.update(len(returned))
        for reason in dict.fromkeys(result.error for result in results if result.error):
            display.warn(f"a search failed: {reason}")
        return results
