"""Having the workers sample and test conjectures with the teacher's agent."""

import functools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar

from lemmata._peano import InputError
from lemmata.cluster.courier import Courier, GivenUp, Order, Overdue
from lemmata.cluster.sampling import PromptTask, SampleTask, read_lemmas, read_samples
from lemmata.loop.learner import Learner
from lemmata.posing.prompting import Prompt
from lemmata.posing.sampling import Drawn
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display

# When more batches are read than last time, this share of them is ordered ahead.
_GROWTH = 0.25
T = TypeVar("T")


class RemoteSampler:
    """Tasks are ordered before anyone knows that they will be read, and the rest is taken back.

    Each depends on its own seed alone, so a wrong guess costs time and changes nothing.
    """

    def __init__(self, config: Config, learner: Learner, courier: Courier, end: float) -> None:
        """No task is waited for after `end`, on the monotonic clock."""
        self._config, self._learner, self._courier, self._end = config, learner, courier, end
        self._last_read = 0

    def draw(self, seeds: Sequence[int]) -> Iterator[Drawn]:
        """It orders as many batches as were read last time."""
        expected = self._last_read or self._courier.processes()
        ordered: deque[Future[Drawn]] = deque()
        try:
            for read in range(len(seeds)):
                ahead = min(int(_GROWTH * read), self._courier.processes())
                wanted = max(expected, read + 1 + ahead)
                ordered += map(self._order_batch, seeds[read + len(ordered) : wanted])
                self._last_read = read + 1
                yield _result(ordered.popleft(), Drawn([], [], {}))
        except Overdue:
            return
        finally:
            for future in ordered:
                future.cancel()

    def ask(self, prompts: Sequence[Prompt]) -> Iterator[list[str]]:
        """Prompts are few, so it orders them all."""
        ordered = [*map(self._order_lemmas, prompts)]
        try:
            for future in ordered:
                yield _result(future, [])
        except Overdue:
            return
        finally:
            for future in ordered:
                future.cancel()

    def _order_batch(self, seed: int) -> Future[Drawn]:
        read = functools.partial(read_samples, self._learner.agent.theory)
        return self._submit(self._batch(seed), read)

    def _order_lemmas(self, prompt: Prompt) -> Future[list[str]]:
        lemmas = self._learner.rules.lemmas
        task = PromptTask(self._batch(prompt.seed), lemmas, prompt.subgoal, prompt.samples)
        return self._submit(task, read_lemmas)

    def _batch(self, seed: int) -> SampleTask:
        config, weights = self._config, self._learner.weights
        return SampleTask(
            self._learner.agent.theory.record(),
            seed,
            config.max_conjecture_tokens,
            config.search_precision(),
            config.agent.search,
            weights.digest if weights else None,
        )

    def _submit(self, task: SampleTask | PromptTask, read: Callable[[bytes], T]) -> Future[T]:
        order = Order(task, self._learner.weights, self._end, is_urgent=True)
        return self._courier.submit(order, read)


def _result(future: Future[T], nothing: T) -> T:
    try:
        return future.result()
    except (GivenUp, InputError) as error:
        display.warn(f"leaving out a batch of the conjecturer's samples: {error}")
        return nothing
