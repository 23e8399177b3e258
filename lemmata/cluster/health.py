"""Telling a sick worker from a task that would fail anywhere."""

import random
from collections import Counter
from collections.abc import Collection

# A worker is dismissed when this many tasks in a row have failed on it and then run elsewhere.
MAX_STRIKES = 3


class Health:
    """`failed_on` is how often one task has failed on each worker."""

    def __init__(self) -> None:
        self._strikes = Counter[str]()
        self._has_succeeded: set[str] = set()
        self._random = random.Random()

    def elsewhere(self, workers: Collection[str], failed_on: Counter[str]) -> str | None:
        """Where to try again; None if any worker will do.

        A sick worker is idle at once, so it would win the race for every retry. And the workers
        of a machine fall sick together, so one that is known to work is better than a new one.
        """
        if len({failed_on[worker] for worker in workers}) < 2:
            return None
        shuffled = self._random.sample(list(workers), len(workers))
        return min(
            shuffled,
            key=lambda each: (
                failed_on[each],
                self._strikes[each],
                each not in self._has_succeeded,
            ),
        )

    def note_success(self, worker: str | None, failed_on: Counter[str]) -> list[str]:
        """Gives the workers to dismiss."""
        if worker is None:
            return []
        self._has_succeeded.add(worker)
        self._strikes.update(failed_on.keys())
        del self._strikes[worker]
        sick = [each for each in failed_on if self._strikes[each] >= MAX_STRIKES]
        for each in sick:
            del self._strikes[each]
        return sick
