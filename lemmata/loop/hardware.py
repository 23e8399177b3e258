"""The settings that follow the teacher's machine."""

import os

from lemmata.cluster.cores import count_cores
from lemmata.prover.settings import DEFAULT_TASK_SIZE, GPU_LANES, GPU_TASK_SIZE
from lemmata.run.config.schema import Config

# More threads than this slow the training of small networks down.
_MAX_DEFAULT_THREADS = 8


def settle_hardware(config: Config) -> int:
    """Fixes those that the config leaves open, and says how many GPUs searches can use."""
    from lemmata.agent.devices import best_precision, count_gpus, use_threads

    policy = config.agent.policy
    policy.precision = policy.precision or best_precision()
    policy.train_threads = policy.train_threads or min(count_cores(), _MAX_DEFAULT_THREADS)
    use_threads(policy.train_threads)
    gpus = 0 if policy.shape() is None else count_gpus()
    policy.train_processes = policy.train_processes or max(gpus, 1)
    config.task_size = config.task_size or (GPU_TASK_SIZE if gpus else DEFAULT_TASK_SIZE)
    config.lanes = config.lanes or (GPU_LANES if gpus else 1)
    return gpus


def spin_briefly() -> None:
    """Torch's threads wait for each other by spinning, by default thirty times longer than this.

    When another program takes a core, that can slow training tenfold. Torch reads it on import.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
