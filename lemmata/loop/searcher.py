"""The searches that one agent makes: on an iteration's problems, and on the statement sets."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence

from lemmata.cluster.delivery import Delivery
from lemmata.cluster.journal import Journal
from lemmata.cluster.task import Task, make_tasks
from lemmata.cluster.transport import Transport
from lemmata.logic.statement_files import NamedStatement
from lemmata.loop.learner import Learner
from lemmata.prover.evaluation import Score, score
from lemmata.prover.outcomes import FIXED, RETRY, Conjecture
from lemmata.prover.results import SearchResult
from lemmata.prover.settings import MAX_SEED, SearchSettings
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display


class Searcher:
    def __init__(
        self, config: Config, learner: Learner, transport: Transport, journal: Journal
    ) -> None:
        self._config, self._learner = config, learner
        self._transport, self._journal = transport, journal

    def attempt(
        self, iteration: int, problems: Sequence[Conjecture], deadline: float
    ) -> list[SearchResult]:
        config = self._config
        settings = config.search_settings(config.phase_seed(iteration, "search"))
        if not config.learns():
            # The first iteration repeats what an evaluation or `prove` finds with this seed.
            seed = (config.seed + iteration) % (MAX_SEED + 1)
            settings = config.search_settings(seed).without_harvest()
        tasks = []
        for nodes, group in itertools.groupby(problems, self._budget):
            statements = [problem.statement for problem in group]
            tasks += self._tasks(statements, dataclasses.replace(settings, expansions=nodes))
        return self._run("searching", tasks, deadline)

    def evaluate(
        self, sets: Mapping[str, Sequence[NamedStatement]], deadline: float
    ) -> dict[str, Score]:
        settings = self._config.search_settings(self._config.seed).without_harvest()
        scores = {}
        for name, statements in sets.items():
            texts = [statement.text for statement in statements]
            results = self._run(f"evaluating on {name}", self._tasks(texts, settings), deadline)
            scores[name] = score(statements, results, self._learner.agent.count_trained_on(texts))
        return scores

    def _budget(self, problem: Conjecture) -> int:
        """Where failed conjectures return, only the promising ones need the whole budget."""
        sources, nodes = self._config.sources, self._config.agent.max_mcts_nodes
        if problem.source in (FIXED, RETRY) or not sources.retries:
            return nodes
        return max(math.ceil(sources.first_share * nodes), 1)

    def _tasks(self, statements: Sequence[str], settings: SearchSettings) -> list[Task]:
        rules, weights = self._learner.rules, self._learner.weights
        return make_tasks(rules, statements, settings, weights, self._config.statements_per_task())

    def _run(self, doing: str, tasks: Sequence[Task], deadline: float) -> list[SearchResult]:
        delivery = Delivery(
            self._transport,
            self._learner.rules,
            self._learner.weights,
            warn=display.warn,
            journal=self._journal,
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
