"""The loop from Python."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

from lemmata.library.admission import Admission
from lemmata.logic.lemmas import Lemma
from lemmata.logic.statement import Statement
from lemmata.loop.hardware import spin_briefly
from lemmata.loop.launch import launch
from lemmata.loop.preparation import prepare
from lemmata.loop.records import Iteration
from lemmata.loop.targets import instantiate_plugins
from lemmata.loop.user_plugins import Callback, Given, UserPlugins
from lemmata.posing.protocols import Filter, Source
from lemmata.prover.scoring import Scorer
from lemmata.run.config.compose import compose_job
from lemmata.run.config.job import Job
from lemmata.run.monitoring import display
from lemmata.run.monitoring.objective import objective

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent
    from lemmata.loop.supervisor import Supervisor


class Run:
    """A run of the loop, which makes one iteration each time that it is advanced.

    `overrides` are those of `lemmata bootstrap`. A `directory` that holds a run is continued only
    with `resume`. Plug-ins are given as a list, or as a dict by name. `pinned` statements are
    posed until they are proved, and then stay in the library. Raises `InputError`, with all the
    mistakes in the config.
    """

    def __init__(
        self,
        *overrides: str,
        directory: str | os.PathLike[str] | None = None,
        resume: bool = False,
        sources: Given[Source] = (),
        filters: Given[Filter] = (),
        scorer: Scorer | None = None,
        callbacks: Given[Callback] = (),
        admission: Admission | None = None,
        pinned: Iterable[str | Statement] = (),
        config_name: str = "bootstrap",
        config_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        given = UserPlugins.of(sources, filters, scorer, callbacks, admission)
        job = compose_job(config_name, overrides, _path(config_dir), _path(directory), resume)
        self._set_up(job, given, pinned)

    @classmethod
    def _of_job(cls, job: Job, started: float | None) -> Self:
        """For a job that Hydra has composed, and whose time budget counts from `started`."""
        run = cls.__new__(cls)
        run._set_up(job, UserPlugins.of())
        run._started = started
        return run

    def _set_up(self, job: Job, given: UserPlugins, pinned: Iterable[str | Statement] = ()) -> None:
        spin_briefly()
        self._job, self._prepared = job, prepare(job, pinned)
        self._plugins = instantiate_plugins(job.config.plugins) | given
        self._plugins.require_free_names(job.config, bool(self._prepared.inputs.pinned))
        self._started: float | None = None
        self._supervisor: Supervisor | None = None
        for warning in [*job.warnings, *self._prepared.warnings]:
            display.warn(warning)

    def __iter__(self) -> Iterator[Iteration]:
        """The iterations that are left. Leaving early leaves a run that resumes."""
        started, self._started = self._started or time.monotonic(), None
        with launch(self._job, self._prepared, self._plugins, started) as self._supervisor:
            yield from self._supervisor.iterations()
        if self._job.config.job.report:
            from lemmata.report.page import write_report

            path = self._job.origin / self.directory
            write_report([path], path / "report.html")

    @property
    def directory(self) -> Path:
        return self._job.run_dir

    @property
    def agent(self) -> Agent:
        """The newest."""
        return self._opened().state.learner.agent

    @property
    def library(self) -> list[Lemma]:
        """The lemmas on offer."""
        return self._opened().state.learner.library.offered()

    @property
    def metric(self) -> float:
        """The newest value of what `job.metric` names; NaN if there is none."""
        return objective(self._opened().last_row, self._job.config.job.metric)

    def summary(self) -> str:
        """What `lemmata bootstrap` prints at its end."""
        from lemmata.loop.narration import summary

        state, row = self._opened().state, self._opened().last_row
        scores = state.memory.first_scores if row is None else row["evaluation"] or {}
        return "\n\n".join([*summary(state, scores), f"The run's files are in {self.directory}"])

    def _opened(self) -> Supervisor:
        if self._supervisor is None:
            with launch(self._job, self._prepared, self._plugins, time.monotonic()) as supervisor:
                self._supervisor = supervisor
        return self._supervisor


def _path(given: str | os.PathLike[str] | None) -> Path | None:
    return None if given is None else Path(given).expanduser()
