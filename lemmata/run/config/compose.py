"""From Hydra overrides to a validated config.

This uses Hydra's compose API, because `hydra.main` writes into the run directory before anyone can
refuse it, and lets `+misspelt=1` through.
"""

import contextlib
import json
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf, open_dict
from omegaconf.errors import OmegaConfBaseException

import lemmata.config
from lemmata._peano import InputError
from lemmata.run.config import keys
from lemmata.run.config.overrides import GROUPS, key_of, prepare, require_option, sweep
from lemmata.run.config.schema import Config
from lemmata.run.storage.directory import CONFIG_FILE, require_run

_SHIPPED = Path(lemmata.config.__file__).parent
_BASE = "bootstrap"
# What choosing an option of each group says about a resumed run.
_KEY_OF_GROUP = {"theory": "theory.name", "agent": "agent.policy.type"}


@dataclass
class Job:
    config: Config
    overrides: list[str]
    run_dir: Path
    # Its run directory is a default name, which may be changed if it is taken.
    may_rename: bool
    resumes: bool
    # The keys that the user has set, on the command line or in a config of their choice.
    chosen: set[str]
    ignored: list[str]


def compose_jobs(
    name: str, overrides: Sequence[str], config_dir: Path | None = None, multirun: bool = False
) -> list[Job]:
    if not multirun:
        return [compose_config(name, overrides, config_dir)]
    jobs = [compose_config(name, job, config_dir, n) for n, job in enumerate(sweep(overrides))]
    if any(job.resumes for job in jobs):
        return jobs
    # The default folder is named after the time, which has moved on since the first job.
    sweep_dir = _compose(name, jobs[0].overrides, config_dir, 0).hydra.sweep.dir
    for job in jobs:
        job.run_dir = Path(sweep_dir).expanduser() / job.run_dir
    if len({job.run_dir for job in jobs}) < len(jobs):
        raise InputError("hydra.sweep.subdir gives two jobs the same directory")
    return jobs


def compose_config(
    name: str, overrides: Sequence[str], config_dir: Path | None = None, number: int | None = None
) -> Job:
    """`number` is the job's in a multirun, whose `run_dir` is relative to the sweep's."""
    typed = [key_of(override) for override in overrides]
    with _naming_mistakes():
        composed = _compose(name, overrides, config_dir, number)
        hydra = composed.hydra
        run_dir = Path(str(hydra.run.dir if number is None else hydra.sweep.subdir)).expanduser()
        with open_dict(composed):
            del composed["hydra"]
        values = cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True))
        resumed = values.pop(keys.CONTINUE, None)
        ignored = [key for key in keys.LEGACY if _remove(values, key) or key in typed]
        for key in keys.leaves(values):
            keys.require_key(key)
        # A user's own file need not have the keys that Minimo lacks.
        base = _merge(_plain(_compose(_BASE, [], None, None)))
        merged = _merge(base, values)
        given = [_KEY_OF_GROUP.get(key, key) for key in typed]
        given = [key for key in keys.known_keys() if keys.is_under(key, given)]
        chosen = {key for key in keys.known_keys() if key in given or _differs(key, base, merged)}
        if resumed is not None:
            if keys.RUN_DIR in typed and run_dir.resolve() != Path(str(resumed)).resolve():
                raise InputError(f"a run continues in its own directory; drop {keys.RUN_DIR}")
            run_dir = Path(str(resumed)).expanduser()
            merged = _resume(run_dir, merged, given)
        config = cast(Config, OmegaConf.to_object(merged))
    if "time_budget" in given and config.time_budget and "iterations" not in given:
        config.iterations = None
    if "theory.path" in given and resumed is None:
        config.theory.premises = config.theory.premises if "theory.premises" in given else None
    config.validate()
    may_rename = not {keys.RUN_DIR, "hydra.sweep.dir"} & set(typed)
    return Job(config, list(overrides), run_dir, may_rename, resumed is not None, chosen, ignored)


def to_yaml(config: Config) -> str:
    return OmegaConf.to_yaml(config)


def _compose(
    name: str, overrides: Sequence[str], config_dir: Path | None, number: int | None
) -> DictConfig:
    if config_dir is not None and not config_dir.is_dir():
        raise InputError(f"the config directory {config_dir} does not exist")
    # The user's folder comes first, so that their file wins over a shipped one of the same name.
    folders = [_SHIPPED] if config_dir is None else [config_dir, _SHIPPED]
    require_option("config", name, folders)
    prepared = [prepare(override, folders) for override in overrides]
    prepared = [each for each in prepared if not keys.is_under(key_of(each), keys.LEGACY)]
    extra = [f"hydra.searchpath=[{json.dumps(f'file://{_SHIPPED}', ensure_ascii=False)}]"]
    extra += [] if number is None else [f"hydra.job.num={number}", f"hydra.job.id={number}"]
    with (
        initialize_config_dir(str(folders[0].resolve()), _BASE, version_base="1.3"),
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            composed = compose(name, [*prepared, *extra], return_hydra_config=True)
        except HydraException as error:
            if "No match in the defaults list" not in str(error):
                raise
            appended = [f"+{each}" if key_of(each) in GROUPS else each for each in prepared]
            composed = compose(name, [*appended, *extra], return_hydra_config=True)
    # Lets configs refer to ${hydra:runtime.cwd} and its like.
    HydraConfig.instance().set_config(composed)
    return composed


def _resume(run_dir: Path, typed: DictConfig, given: Sequence[str]) -> DictConfig:
    require_run(run_dir)
    stored = _merge(_plain(_compose(_BASE, [], None, None)), OmegaConf.load(run_dir / CONFIG_FILE))
    for key in given:
        old, new = OmegaConf.select(stored, key), OmegaConf.select(typed, key)
        if key == "theory.premises" and new is not None and set(new) == set(old or []):
            continue
        if key in keys.FROZEN and old != new:
            raise InputError(
                f"{key} is {old} in {run_dir}, and cannot change to {new} within a run. "
                "To start a new run from its agent, use agent_path"
            )
        OmegaConf.update(stored, key, new, merge=False)
    return stored


def _merge(*layers: Any) -> DictConfig:
    return cast(DictConfig, OmegaConf.merge(Config, *layers))


def _plain(composed: DictConfig) -> dict[str, Any]:
    return {str(key): composed[key] for key in composed if key != "hydra"}


def _differs(key: str, one: DictConfig, other: DictConfig) -> bool:
    return bool(OmegaConf.select(one, key) != OmegaConf.select(other, key))


def _remove(values: Any, key: str) -> bool:
    *sections, last = key.split(".")
    for section in sections:
        values = values.get(section) if isinstance(values, dict) else None
    if not isinstance(values, dict) or last not in values:
        return False
    del values[last]
    return True


@contextlib.contextmanager
def _naming_mistakes() -> Iterator[None]:
    try:
        yield
    except OmegaConfBaseException as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"bad value for {error.full_key or 'a key'}: {reason}") from error
    except HydraException as error:
        raise InputError(str(error).split("\n\n")[0]) from error
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise InputError(f"a config file is not valid YAML: {error}") from error
