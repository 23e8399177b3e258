"""Having the workers sample and test conjectures with the teacher's agent."""

import functools
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from lemmata._peano import InputError
from lemmata.cluster.courier import Courier, GivenUp, Order, Overdue
from lemmata.cluster.sampling import SampleTask, read_samples
from lemmata.loop.learner import Learner
from lemmata.posing.sampling import BATCH, Drawn
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display

# When more batches are read than last time, this share of them is ordered ahead.
_GROWTH = 0.25


class RemoteSampler:
    """Nobody knows how many batches will be read, so it orders as many as were read last time.

    Each depends on its seed alone, so a wrong guess costs time and changes nothing.
    """

    def __init__(self, config: Config, learner: Learner, courier: Courier, end: float) -> None:
        """No batch is waited for after `end`, on the monotonic clock."""
        self._config, self._learner, self._courier, self._end = config, learner, courier, end
        self._last_read = 0

    def __call__(self, seeds: Sequence[int]) -> Iterator[Drawn]:
        expected = self._last_read or self._courier.processes()
        ordered: deque[Future[Drawn]] = deque()
        try:
            for read in range(len(seeds)):
                ahead = min(int(_GROWTH * read), self._courier.processes())
                wanted = max(expected, read + 1 + ahead)
                ordered += map(self._order, seeds[read + len(ordered) : wanted])
                self._last_read = read + 1
                try:
                    yield ordered.popleft().result()
                except (GivenUp, InputError) as error:
                    display.warn(f"leaving out {BATCH} samples of the conjecturer: {error}")
                    yield Drawn([], [], {})
        except Overdue:
            return
        finally:
            for future in ordered:
                future.cancel()

    def _order(self, seed: int) -> Future[Drawn]:
        config, theory, weights = self._config, self._learner.agent.theory, self._learner.weights
        task = SampleTask(
            theory.record(),
            seed,
            config.max_conjecture_tokens,
            config.search_precision(),
            config.agent.search,
            weights.digest if weights else None,
        )
        order = Order(task, weights, self._end, is_urgent=True)
        return self._courier.submit(order, functools.partial(read_samples, theory))
