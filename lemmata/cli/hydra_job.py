"""Handing `lemmata bootstrap` to Hydra, and the function that Hydra then calls for each job."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.utils import env_override
from hydra.errors import CompactHydraException
from hydra.types import RunMode
from omegaconf import DictConfig

from lemmata._peano import InputError
from lemmata.cluster.choice import is_distributed, require_redis
from lemmata.loop.preparation import prepare
from lemmata.loop.run import Run
from lemmata.run.config import keys
from lemmata.run.config.compose import VERSION_BASE, Plan
from lemmata.run.config.job import resolve_job
from lemmata.run.config.mistakes import Mistakes, raise_together
from lemmata.run.config.overrides import key_of, quoted
from lemmata.run.config.search_path import searching
from lemmata.run.monitoring import display


def check_jobs(plan: Plan) -> None:
    """A mistake in the last job is found before the first one runs."""
    mistakes = []
    for job in plan.jobs:
        try:
            prepare(job)
        except Mistakes as found:
            mistakes += found.each
    raise_together(mistakes)
    # A launcher's jobs may run where this machine's environment says nothing.
    if not plan.is_multirun:
        with env_override(plan.hydra.job.env_set):
            if is_distributed():
                require_redis()
        if any(
            keys.is_under(key_of(e), ["hydra.launcher", "hydra.sweeper"]) for e in plan.overrides
        ):
            display.warn("Hydra uses its launcher and its sweeper only with --multirun")


def hand_over(
    plan: Plan, name: str, config_dir: Path | None, flags: Sequence[str], started: float
) -> None:
    """`flags` are Hydra's. The time budget of a single run counts from `started`."""
    overrides, job = list(plan.overrides), plan.jobs[0]
    # Hydra writes before a job can refuse, so the stored config is kept out of its reach.
    if Path(str(plan.hydra.output_subdir)) == Path(".hydra"):
        overrides.append("hydra.output_subdir=null")
    if not plan.is_multirun and (job.resumes or not job.may_rename):
        overrides.append(f"{keys.RUN_DIR}={quoted(str(job.run_dir))}")

    budget_start = None if plan.is_multirun else started

    def task(composed: DictConfig) -> float:
        return _run_job(composed, budget_start)

    arguments = ["lemmata bootstrap", *flags, *overrides]
    # Hydra would print every error as a traceback, and exit with status 1.
    with searching(config_dir), env_override({"HYDRA_FULL_ERROR": "1"}):
        own, sys.argv = sys.argv, arguments
        try:
            hydra.main(None, name, VERSION_BASE)(task)()
        except CompactHydraException as error:
            raise InputError(str(error).split("\n\n")[0]) from error
        finally:
            sys.argv = own


def _run_job(composed: DictConfig, started: float | None) -> float:
    settings = cast(DictConfig, HydraConfig.get())
    is_swept = settings.mode == RunMode.MULTIRUN
    parts = [settings.sweep.dir, settings.sweep.subdir] if is_swept else [settings.run.dir]
    job = resolve_job(composed, settings, Path(*map(str, parts)))
    run = Run._of_job(job, started)
    for _ in run:
        pass
    print(run.summary(), flush=True)
    if job.config.job.report:
        print(f"Open {run.directory / 'report.html'} to see what it learned", flush=True)
    return run.metric
