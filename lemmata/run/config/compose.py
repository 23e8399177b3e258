"""Composing a command's jobs before Hydra runs any, so that a mistake leaves nothing behind."""

import contextlib
import itertools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml
from hydra import compose, initialize
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf, read_write
from omegaconf.errors import OmegaConfBaseException

from lemmata._peano import InputError
from lemmata.run.config import keys
from lemmata.run.config.job import Job, resolve_job
from lemmata.run.config.mistakes import raise_together
from lemmata.run.config.overrides import GROUPS, key_of, quoted, tidy, values_of
from lemmata.run.config.search_path import require_config, searching, unknown_option

VERSION_BASE = "1.3"
# Of a larger sweep, the first so many jobs are checked, and then each value once.
_MAX_JOBS_CHECKED = 32
_PLUGIN_GROUPS = ("hydra.launcher", "hydra.sweeper")
_FAILURES = (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError)


@dataclass
class Plan:
    # As Hydra is to get them.
    overrides: list[str]
    is_multirun: bool
    # Hydra's own settings for the first job.
    hydra: DictConfig
    # Each lists its mistakes.
    jobs: list[Job]


def compose_job(
    name: str,
    overrides: Sequence[str],
    config_dir: Path | None = None,
    run_dir: Path | None = None,
    resume: bool = False,
) -> Job:
    """For a run that Hydra does not launch."""
    if not all(isinstance(each, str) for each in overrides):
        raise InputError('overrides are separate strings, as in Run("theory=groups", "seed=1")')
    place = [] if run_dir is None else [f"{keys.RUN_DIR}={quoted(str(run_dir))}"]
    [job] = plan(name, [*overrides, *place], config_dir, multirun=False, resume=resume).jobs[:1]
    job.mistakes += [
        f"`{each}` is for jobs that Hydra launches; use `lemmata bootstrap`"
        for each in overrides
        if key_of(each).startswith("hydra.")
        and key_of(each) not in (keys.RUN_DIR, "hydra.searchpath")
    ]
    return job


def plan(
    name: str, typed: Sequence[str], config_dir: Path | None, multirun: bool, resume: bool = False
) -> Plan:
    require_config(name, config_dir)
    with (
        searching(config_dir),
        initialize(None, "bootstrap", version_base=VERSION_BASE),
        warnings.catch_warnings(action="ignore"),
    ):
        composer = _Composer(name)
        overrides, sweeps, first = composer.read(typed, multirun)
        if not multirun and first.hydra.mode == RunMode.MULTIRUN:
            multirun, composer = True, _Composer(name)
            overrides, sweeps, first = composer.read(typed, multirun)
        if multirun:
            parameters = OmegaConf.select(first, "hydra.sweeper.params") or {}
            sweeps = (
                composer.sweeps([f"{key}={each}" for key, each in parameters.items()], True)
                | sweeps
            )
        jobs = []
        for number, each in enumerate(_combinations(list(sweeps.values()))):
            composed = composer.compose(each) if multirun else first
            run_dir = composer.run_dir(composed, number if multirun else None)
            jobs.append(resolve_job(composed, composed.hydra, run_dir, resume))
    jobs[0].mistakes[:0] = composer.mistakes
    if len({job.run_dir for job in jobs}) < len(jobs):
        jobs[0].mistakes.append("hydra.sweep.subdir gives two jobs the same directory")
    return Plan(overrides, multirun, first.hydra, jobs)


def _combinations(sweeps: Sequence[Sequence[str]]) -> Iterator[tuple[str, ...]]:
    first = itertools.islice(itertools.product(*sweeps), _MAX_JOBS_CHECKED)
    turns = range(max(map(len, sweeps), default=0))
    each_value = (tuple(values[turn % len(values)] for values in sweeps) for turn in turns)
    return iter(dict.fromkeys([*first, *each_value]))


class _Composer:
    """Leaves out the overrides that it cannot use, and notes why."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.mistakes: list[str] = []

    def read(
        self, typed: Sequence[str], multirun: bool
    ) -> tuple[list[str], dict[str, list[str]], DictConfig]:
        """The overrides tidied, the values of each, and the config with the first of all."""
        groups, overrides = self._chosen_groups(typed), []
        for each in typed:
            with self._noting():
                overrides.append(tidy(each, multirun, groups))
        # Some sweepers would let the earlier of two overrides count.
        last = {_slot(each): place for place, each in enumerate(overrides)}
        overrides = [overrides[place] for place in sorted(last.values())]
        sweeps = self.sweeps(overrides, multirun)
        return overrides, sweeps, self.compose([values[0] for values in sweeps.values()])

    def sweeps(self, overrides: Sequence[str], multirun: bool) -> dict[str, list[str]]:
        """By key, so that the command line's replace those of a config."""
        sweeps: dict[str, list[str]] = {}
        for each in overrides:
            with self._noting():
                sweeps[_slot(each)] = values_of(each, multirun)
        return sweeps

    def compose(self, overrides: Sequence[str]) -> DictConfig:
        with contextlib.suppress(*_FAILURES):
            return compose(self._name, list(overrides), return_hydra_config=True)
        # Hydra stops at the first mistake, so each override is tried in turn, groups first.
        kept: list[str] = []
        composed, failure = None, None
        try:
            composed = compose(self._name, [], return_hydra_config=True)
        except _FAILURES as error:
            failure = _explain(error, None)
        for each in sorted(overrides, key=_is_no_group):
            try:
                composed = compose(self._name, [*kept, each], return_hydra_config=True)
                kept.append(each)
            except _FAILURES as error:
                self.mistakes += [_explain(error, each)] if _explain(error, None) != failure else []
        if composed is None:
            raise_together([failure or "", *self.mistakes])
        assert composed is not None
        return composed

    def run_dir(self, composed: DictConfig, number: int | None) -> Path:
        """As Hydra will choose it. From then on configs may refer to ${hydra:...}."""
        hydra, path = composed.hydra, Path()
        if number is not None:
            hydra.job.num = hydra.job.id = number
        HydraConfig.instance().set_config(composed)
        with self._noting():
            parts = [hydra.run.dir] if number is None else [hydra.sweep.dir, hydra.sweep.subdir]
            path = Path(*map(str, parts)).expanduser()
        with read_write(hydra):
            hydra.runtime.output_dir = str(path.absolute())
        HydraConfig.instance().set_config(composed)
        return path

    def _chosen_groups(self, typed: Sequence[str]) -> list[str]:
        if any(key_of(each) in GROUPS for each in typed):
            with contextlib.suppress(*_FAILURES):
                return list(compose(self._name, [], return_hydra_config=True).hydra.runtime.choices)
        return list(GROUPS)

    @contextlib.contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OmegaConfBaseException) as error:
            self.mistakes.append(str(error).partition("\n")[0])


def _slot(override: str) -> str:
    """Overrides with one slot replace each other. Sections merge, and deletions come first."""
    is_section = override.rstrip().endswith("}") and "={" in override
    return override if is_section or override.startswith("~") else key_of(override)


def _is_no_group(override: str) -> tuple[bool, bool]:
    typed = override.partition("=")[0]
    return typed != "hydra.searchpath", "." in typed


def _explain(error: Exception, override: str | None) -> str:
    if isinstance(error, UnicodeDecodeError):
        return f"a config file is not UTF-8, and must be saved as that: {error}"
    if isinstance(error, yaml.YAMLError):
        return f"a config file is not valid YAML: {error}"
    key, reason = key_of(override or ""), (str(error) or str(error.__cause__)).split("\n\n")[0]
    if override and isinstance(error, MissingConfigException) and error.options:
        mistake = unknown_option(key, override.partition("=")[2], list(error.options))
        hint = '. `pip install ".[hydra]"` adds joblib, submitit and optuna'
        return mistake + (hint if key in _PLUGIN_GROUPS else "")
    if override and reason.startswith(f"Could not override '{key}'.\nTo append") and "." not in key:
        return keys.unknown_key(key)
    return reason
