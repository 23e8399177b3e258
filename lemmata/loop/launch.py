"""Opening a run: its directory, its workers and its tracker."""

import contextlib
import errno
import json
import math
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from omegaconf import OmegaConf

from lemmata.agent.registry import modules_for
from lemmata.cluster.choice import connect, is_distributed, require_redis
from lemmata.cluster.cores import count_cores
from lemmata.cluster.courier import Courier
from lemmata.cluster.local import LocalTransport, default_workers
from lemmata.loop.blame import is_from_plugin
from lemmata.loop.hardware import settle_hardware, usable_gpus
from lemmata.loop.preparation import Prepared
from lemmata.loop.user_plugins import UserPlugins
from lemmata.run.config.job import Job, launcher_job_id
from lemmata.run.config.schema import Config
from lemmata.run.inputs import INPUTS_FILE
from lemmata.run.monitoring import display
from lemmata.run.monitoring.tracking import Tracker
from lemmata.run.storage.directory import CONFIG_FILE, OVERRIDES_FILE, RunDirectory

if TYPE_CHECKING:
    from lemmata.loop.supervisor import Supervisor

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextlib.contextmanager
def launch(
    job: Job, prepared: Prepared, users: UserPlugins, started: float
) -> Iterator["Supervisor"]:
    """From then on the job is one that resumes. A time budget counts from `started`."""
    config = job.config
    with ExitStack() as stack:
        if is_remote := is_distributed():
            require_redis()
        directory = stack.enter_context(closing(_claim(job)))
        stack.enter_context(_advising(job.run_dir))
        directory.write(INPUTS_FILE, msgspec.json.encode(prepared.inputs))
        directory.write(CONFIG_FILE, OmegaConf.to_yaml(config))
        directory.write_manifest(launcher_job_id())
        job.resumes = True
        doing = "Learning" if config.learns() else "Evaluating on"
        what = (
            f"{len(prepared.inputs.theories)} theories" if config.theories else config.theory.name
        )
        display.say(f"{doing} {what} in {job.run_dir}")

        # This imports torch, which takes seconds that a mistake should not have to wait for.
        from lemmata.loop.keeper import Keeper
        from lemmata.loop.supervisor import Supervisor

        transport = connect(display.warn) if is_remote else _local_workers(config)
        threads = config.agent.policy.train_threads or count_cores()
        courier = stack.enter_context(closing(Courier(transport, display.warn, threads)))
        end = started + (config.time_budget or math.inf)
        settle_hardware(config, courier, is_remote, end)
        directory.write(CONFIG_FILE, OmegaConf.to_yaml(config))
        tracker = stack.enter_context(Tracker(config, directory))
        keeper = Keeper(job, prepared.inputs, users, directory, courier, end)
        stack.callback(keeper.state.learner.close)
        yield Supervisor(keeper, directory, tracker, courier, started)


def _local_workers(config: Config) -> LocalTransport:
    imports = [*config.plugins.imports, *modules_for(config.agent.policy.network)]
    return LocalTransport(config.workers or default_workers(usable_gpus(config)), imports)


def _claim(job: Job) -> RunDirectory:
    # Hydra or a plug-in may change the current folder.
    path = job.origin / job.run_dir
    if job.resumes:
        return RunDirectory.reopen(path)
    directory = RunDirectory.create(path, job.may_rename)
    if directory.path != path:
        job.run_dir = job.run_dir.with_name(directory.path.name)
    directory.write(OVERRIDES_FILE, json.dumps(job.overrides) + "\n")
    directory.write(".hydra/hydra.yaml", job.hydra_yaml)
    return directory


@contextlib.contextmanager
def _advising(run_dir: Path) -> Iterator[None]:
    """Says how to go on, if the run is stopped by something that can be mended."""
    resuming = f"lemmata bootstrap {shlex.quote(f'+continue={run_dir}')}"
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) or is_from_plugin(error):
            display.say(f"To go on: {resuming}")
        elif isinstance(error, OSError) and error.errno in _NO_ROOM:
            advice = f"{error.strerror}. Make room, and go on with {resuming}"
            raise OSError(error.errno, advice, error.filename) from error
        raise
