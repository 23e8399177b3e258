"""From what Hydra has composed to one run: its config, its directory, and whether it resumes."""

import copy
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, cast

import yaml
from omegaconf import DictConfig, OmegaConf

from lemmata._peano import InputError
from lemmata.agent.settings import BOUND_NETWORK
from lemmata.run.config import keys
from lemmata.run.config.overrides import key_of
from lemmata.run.config.schema import Config
from lemmata.run.config.validation import joint_mistakes, read_values, to_config
from lemmata.run.storage.directory import CONFIG_FILE, OVERRIDES_FILE, holds_a_run, require_run

# What choosing an option of each group says about a resumed run.
_KEY_OF_GROUP = {"theory": "theory.name", "agent": "agent.policy.type"}
# What a run did whose stored config lacks the key, where the default is now another.
_BEFORE_THE_KEY: dict[str, Any] = {
    "agent.policy.network": BOUND_NETWORK,
    "agent.search.big_steps": False,
    "agent.policy.train_processes": 1,
}


@dataclass
class Job:
    config: Config
    overrides: list[str]
    # Where the command was typed. Paths are relative to it, whatever `hydra.job.chdir` says.
    origin: Path
    run_dir: Path
    # Its run directory is a default name, which may be changed if it is taken.
    may_rename: bool
    resumes: bool
    # The keys that the overrides set; and those, with the ones that a config of the user's sets.
    given: set[str]
    chosen: set[str]
    hydra_yaml: str
    mistakes: list[str]
    warnings: list[str]


def launcher_job_id() -> str | None:
    """Submitit's local mode keeps it when it requeues a job."""
    return os.environ.get("SUBMITIT_LOCAL_JOB_ID")


def resolve_job(
    composed: DictConfig, hydra: DictConfig, run_dir: Path, resume: bool = False
) -> Job:
    """With `resume`, a run that `run_dir` holds is continued. Mistakes are listed, not raised."""
    written = cast(dict[str, list[str]], OmegaConf.to_container(hydra.overrides))
    overrides, origin = written["task"], Path(hydra.runtime.cwd)
    typed = {key_of(each) for each in [*overrides, *written["hydra"]]}
    read = read_values(composed)
    values, mistakes, continued = read.valid, read.mistakes, read.valid.pop(keys.CONTINUE, None)
    changed = {key for key, value in values.items() if value != _defaults()[key]}
    given = _given(typed, changed, groups=set(hydra.runtime.choices))
    if continued is not None:
        named, run_dir = run_dir, Path(continued).expanduser()
        if keys.RUN_DIR in typed and (origin / named).resolve() != (origin / run_dir).resolve():
            mistakes.append(f"a run continues in its own directory; drop {keys.RUN_DIR}")
    resumes = continued is not None or (
        holds_a_run(origin / run_dir) and (resume or _is_requeued(origin / run_dir, overrides))
    )
    if resumes:
        try:
            values = _continued(
                origin / run_dir, {k: values[k] for k in given & set(values)}, mistakes
            )
        except InputError as error:
            mistakes.append(f"{keys.CONTINUE}: {error}")
    elif "theory.path" in given and "theory.premises" not in given:
        values["theory.premises"] = None
    if "time_budget" in given and values.get("time_budget") and "iterations" not in given:
        values["iterations"] = None
    config, ignored = to_config(values), ", ".join(sorted(read.ignored, key=keys.LEGACY.index))
    return Job(
        config,
        overrides,
        origin,
        run_dir,
        may_rename=not {keys.RUN_DIR, keys.SWEEP_DIR} & typed,
        resumes=resumes,
        given=given,
        chosen=given | changed,
        hydra_yaml=OmegaConf.to_yaml({"hydra": OmegaConf.to_container(hydra)}),
        mistakes=[*mistakes, *joint_mistakes(config)],
        warnings=[f"these keys of Minimo's mean nothing here: {ignored}"] if ignored else [],
    )


@cache
def _defaults() -> dict[str, Any]:
    return read_values(OmegaConf.structured(Config)).valid


def _given(typed: set[str], changed: set[str], groups: set[str]) -> set[str]:
    named = {_KEY_OF_GROUP.get(key, key) for key in typed}
    given = {
        key
        for key in keys.known_keys()
        if keys.is_under(key, named) or any(keys.is_under(each, [key]) for each in named)
    }
    # An option of the user's own group, such as an experiment, may set anything.
    return given | changed if typed & (groups - set(_KEY_OF_GROUP)) else given


def _is_requeued(run_dir: Path, overrides: Sequence[str]) -> bool:
    """Whether a scheduler has started the job again that made this run."""
    try:
        maker, typed = require_run(run_dir).get("job"), (run_dir / OVERRIDES_FILE).read_bytes()
    except (InputError, OSError):
        return False
    is_same_job = maker is not None and maker == launcher_job_id()
    is_restarted = os.environ.get("SLURM_RESTART_COUNT", "0") != "0"
    return (is_same_job or is_restarted) and yaml.safe_load(typed) == list(overrides)


def _continued(run_dir: Path, given: dict[str, Any], mistakes: list[str]) -> dict[str, Any]:
    """The run's stored values, with the given ones in their place."""
    require_run(run_dir)
    try:
        stored = read_values(cast(DictConfig, OmegaConf.load(run_dir / CONFIG_FILE)))
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{run_dir / CONFIG_FILE} is missing or damaged") from error
    mistakes += [f"{run_dir / CONFIG_FILE}: {each}" for each in stored.mistakes]
    values = copy.deepcopy(_defaults()) | _BEFORE_THE_KEY | stored.valid
    for key, new in given.items():
        old = values[key]
        if key == "theory.premises" and new is not None and set(new) == set(old or []):
            continue
        if key in keys.FROZEN and old != new:
            mistakes.append(
                f"{key} is {old} in {run_dir}, and cannot change to {new} within a run. "
                "To start a new run from its agent, use agent_path"
            )
        elif isinstance(old, dict) and isinstance(new, dict):
            values[key] = OmegaConf.to_container(OmegaConf.merge(old, new))
        else:
            values[key] = new
    return values
