"""The settings that follow the hardware: the teacher's for training, the workers' for the rest."""

import os

from lemmata.cluster.cores import count_cores
from lemmata.cluster.courier import Courier
from lemmata.cluster.survey import survey
from lemmata.prover.settings import DEFAULT_TASK_SIZE, GPU_LANES, GPU_TASK_SIZE
from lemmata.run.config.schema import Config

# More threads than this slow the training of small networks down.
_MAX_DEFAULT_THREADS = 8
# With fewer tasks an iteration, most processes would wait for the slowest.
TASKS_PER_PROCESS = 2


def usable_gpus(config: Config) -> int:
    """Those of this machine, if the agent has a network."""
    from lemmata.agent.devices import count_gpus

    return 0 if config.agent.policy.shape() is None else count_gpus()


def settle_hardware(config: Config, courier: Courier, is_remote: bool, deadline: float) -> None:
    """Fixes the settings that the config leaves open. It may wait for workers until `deadline`."""
    from lemmata.agent.devices import best_precision, use_threads

    policy, has_gpus = config.agent.policy, usable_gpus(config) > 0
    if is_remote and policy.shape() and None in (config.task_size, config.lanes, policy.precision):
        answers = survey(courier, deadline)
        # Where there are GPUs, they do nearly all the work.
        leading = [each for each in answers if each.gpus] or answers
        has_gpus = any(each.gpus for each in leading)
        if not (policy.precision or policy.search_precision):
            is_native = {each.precision for each in leading} == {"bf16"}
            policy.search_precision = "bf16" if is_native else "fp32"
    policy.precision = policy.precision or best_precision()
    policy.train_threads = policy.train_threads or min(count_cores(), _MAX_DEFAULT_THREADS)
    use_threads(policy.train_threads)
    policy.train_processes = policy.train_processes or max(usable_gpus(config), 1)
    config.lanes = config.lanes or (GPU_LANES if has_gpus else 1)
    # On CPUs a run is the same for any number of workers, so that may not decide anything.
    config.task_size = config.task_size or (
        _gpu_task_size(config, courier.processes()) if has_gpus else DEFAULT_TASK_SIZE
    )


def _gpu_task_size(config: Config, processes: int) -> int:
    share = config.n_conjectures // (TASKS_PER_PROCESS * max(processes, 1))
    return min(max(share, DEFAULT_TASK_SIZE), GPU_TASK_SIZE)


def spin_briefly() -> None:
    """Torch's threads wait for each other by spinning, by default thirty times longer than this.

    When another program takes a core, that can slow training tenfold. Torch reads it on import.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
