"""Saying why workers wait, and which key would give them more to do."""

import math
from collections.abc import Iterator

from lemmata.loop.hardware import TASKS_PER_PROCESS
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display
from lemmata.run.storage.directory import Row

_IDLE_BELOW = 0.5


class Idleness:
    """It gives each piece of advice once."""

    def __init__(self, config: Config, poses: bool, is_remote: bool) -> None:
        self._config, self._poses, self._is_remote = config, poses, is_remote
        self._given: set[str] = set()

    def review(self, processes: int, row: Row | None = None) -> None:
        """`row` has the metrics of the iteration that has just ended."""
        for topic, advice in self._advice(processes, row) if self._poses else ():
            if topic not in self._given:
                self._given.add(topic)
                display.warn(advice)

    def _advice(self, processes: int, row: Row | None) -> Iterator[tuple[str, str]]:
        config, size = self._config, self._config.statements_per_task()
        tasks, wanted = math.ceil(config.n_conjectures / size), TASKS_PER_PROCESS * processes
        if tasks * max(config.lag, 1) < processes:
            advice = f"Raise n_conjectures to {wanted * size}"
            if smaller := config.n_conjectures // wanted:
                advice += f", or lower task_size to {smaller}"
            yield (
                "tasks",
                f"an iteration has {tasks} task(s) for {processes} worker processes, "
                f"so some will have nothing to do. {advice}",
            )
        elif (busy := self._busy(row)) is not None and busy < _IDLE_BELOW:
            advice = (
                "Raise agent.max_mcts_nodes, or lower agent.policy.train_iterations"
                if config.lag
                else "With lag=1 they search while the teacher poses and trains"
            )
            yield "busy", f"the workers spent {busy:.0%} of their time on this run. {advice}"

    def _busy(self, row: Row | None) -> float | None:
        """The first iteration includes the workers' start, and local ones share our cores."""
        return row["busy"] if self._is_remote and row and row["iteration"] else None
