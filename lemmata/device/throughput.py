"""How fast the device searches, samples and trains, by the wall clock."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import torch

from lemmata.agent.agent import Agent
from lemmata.agent.devices import count_gpus, use_threads
from lemmata.device.utilisation import Utilisation
from lemmata.device.workload import Workload
from lemmata.posing.sampling import sample
from lemmata.prover.search import search_unscored
from lemmata.prover.settings import DEFAULT_TASK_SIZE, GPU_LANES, GPU_TASK_SIZE, SearchSettings

# The first calls load kernels and start processes, so they are not counted.
_WARMING_SHARE = 0.1
_CONJECTURES = 512
_MOST_STEPS = 2**31


class Rate(NamedTuple):
    subject: str
    per_second: float
    utilisation: float | None


def rates(
    agent: Agent, workload: Workload, precision: str, batch: int, processes: int, seconds: float
) -> Iterator[Rate]:
    """Each process has one thread, as a worker's has. Training changes the agent."""
    use_threads(1)
    theory, judge = agent.theory, agent.judge(agent.theory, precision)
    size, lanes = (GPU_TASK_SIZE, GPU_LANES) if count_gpus() else (DEFAULT_TASK_SIZE, 1)
    settings = SearchSettings(precision=precision, lanes=lanes).without_harvest()
    seeds = itertools.count()

    def search(left: float) -> int:
        results = search_unscored(theory, workload.statements[:size], settings, judge, left)
        return sum(result.expansions for result in results)

    def conjecture(_left: float) -> int:
        count = _CONJECTURES if count_gpus() else size
        return len(sample(theory, agent, count, seed=next(seeds), precision=precision))

    yield _timed("search, expansions", search, seconds, 1)
    yield _timed("sampling, conjectures", conjecture, seconds, 1)
    for count in sorted({1, processes}):
        with closing(workload.trainer(agent, precision, batch, count)) as trainer:

            def train(left: float) -> int:
                steps = trainer.train(_MOST_STEPS, next(seeds), time.monotonic() + left)
                return batch * len(list(steps))

            subject = "training" if count == 1 else f"training by {count} processes"
            yield _timed(f"{subject}, tokens", train, seconds, count)


def _timed(subject: str, work: Callable[[float], int], seconds: float, processes: int) -> Rate:
    """`work` takes the seconds that are left, and says how much it did."""
    work(_WARMING_SHARE * seconds)
    gpus = [torch.cuda.get_device_properties(n) for n in range(min(processes, count_gpus()))]
    with Utilisation([f"GPU-{gpu.uuid}" for gpu in gpus], processes) as utilisation:
        started, done, spent = time.monotonic(), 0, 0.0
        while spent < seconds:
            done += work(seconds - spent)
            spent = time.monotonic() - started
    return Rate(subject, done / spent, utilisation.share)
