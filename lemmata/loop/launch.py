"""Starting or resuming a run. Everything that can be refused is refused before any long work."""

import errno
import json
import os
import shlex
from contextlib import ExitStack, closing
from pathlib import Path

import msgspec

from lemmata._peano import InputError
from lemmata.cluster.cores import count_cores
from lemmata.cluster.local import LocalTransport, default_workers
from lemmata.cluster.transport import Transport
from lemmata.logic.theory import Theory
from lemmata.loop.inheritance import inherit
from lemmata.prover.settings import DEFAULT_TASK_SIZE, GPU_LANES, GPU_TASK_SIZE
from lemmata.run.config.compose import Job, to_yaml
from lemmata.run.config.schema import Config
from lemmata.run.inputs import INPUTS_FILE, Inputs, read_statement_sets
from lemmata.run.monitoring import display
from lemmata.run.monitoring.tracking import Tracker
from lemmata.run.storage.directory import CONFIG_FILE, RunDirectory, already_a_run, holds_a_run

# More threads than this slow the training of small models down.
_MAX_DEFAULT_THREADS = 8
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_distributed() -> bool:
    written = os.environ.get("DISTRIBUTED", "").strip().lower()
    if written not in ("1", "true", "yes", "", "0", "false", "no"):
        raise InputError(f"DISTRIBUTED must be 1, true, yes, 0, false or no, not `{written}`")
    return written in ("1", "true", "yes")


def read_inputs(job: Job) -> Inputs:
    """Reads and checks all that the job takes from outside, and completes its config."""
    config = job.config
    if job.resumes:
        inputs = Inputs.read(job.run_dir)
        if any(
            override.lstrip("+").startswith("theory.statement_sets=") for override in job.overrides
        ):
            inputs.statement_sets = read_statement_sets(config, Theory.from_record(inputs.theory))
        return inputs
    if not job.may_rename and holds_a_run(job.run_dir):
        raise already_a_run(job.run_dir)
    theory = config.theory.load() if config.agent_path is None else inherit(config, job.chosen)
    config.theory.name, config.theory.premises = theory.name, theory.premises
    return Inputs.gather(config, theory)


def launch(job: Job, inputs: Inputs, started: float) -> tuple[Path, str]:
    """Runs the teacher, and gives its directory and summary.

    A time budget counts from `started`.
    """
    config = job.config
    with ExitStack() as stack:
        remote = stack.enter_context(closing(_connect())) if is_distributed() else None
        if job.resumes:
            directory = stack.enter_context(closing(RunDirectory.reopen(job.run_dir)))
        else:
            directory = stack.enter_context(
                closing(RunDirectory.create(job.run_dir, job.may_rename))
            )
            directory.write(".hydra/overrides.yaml", json.dumps(job.overrides) + "\n")
        try:
            directory.write(INPUTS_FILE, msgspec.json.encode(inputs))
            directory.write(CONFIG_FILE, to_yaml(config))
            if not job.resumes:
                directory.write_manifest()
            doing = "Learning" if config.learns() else "Evaluating on"
            display.say(f"{doing} {config.theory.name} in {directory.path}")

            # This imports torch, which takes seconds that a mistake should not have to wait for.
            from lemmata.loop.teacher import Teacher

            gpus = _settle_hardware(config)
            directory.write(CONFIG_FILE, to_yaml(config))
            size = config.workers or default_workers(gpus)
            transport = remote or stack.enter_context(closing(LocalTransport(size)))
            tracker = stack.enter_context(Tracker(config, directory))
            teacher = Teacher(config, inputs, directory, transport, tracker, started)
            return directory.path, teacher.run()
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            advice = f"{error.strerror}. Make room, and go on with {_resuming(directory.path)}"
            raise OSError(error.errno, advice, error.filename) from error
        except KeyboardInterrupt:
            display.say(f"To go on: {_resuming(directory.path)}")
            raise


def _connect() -> Transport:
    from lemmata.cluster.broker import Address

    address = Address.from_environment()
    address.require_reachable()
    from lemmata.cluster.remote import RedisTransport

    return RedisTransport(address, display.warn)


def _settle_hardware(config: Config) -> int:
    """Fixes the settings that follow the machine, and says how many GPUs searches can use."""
    from lemmata.agent.agent import best_precision, count_gpus, use_threads

    policy = config.agent.policy
    policy.precision = policy.precision or best_precision()
    policy.train_threads = policy.train_threads or min(count_cores(), _MAX_DEFAULT_THREADS)
    use_threads(policy.train_threads)
    gpus = 0 if policy.shape() is None else count_gpus()
    config.task_size = config.task_size or (GPU_TASK_SIZE if gpus else DEFAULT_TASK_SIZE)
    config.lanes = config.lanes or (GPU_LANES if gpus else 1)
    return gpus


def _resuming(path: Path) -> str:
    return f"lemmata bootstrap {shlex.quote(f'+continue={path}')}"
