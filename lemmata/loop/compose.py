"""From Hydra overrides to a validated config.

This uses Hydra's compose API, because `hydra.main` writes into the run directory before anyone can
refuse it, and lets `+misspelt=1` through.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from hydra import compose, initialize_config_module
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf, open_dict
from omegaconf.errors import OmegaConfBaseException

import lemmata.config
from lemmata._peano import InputError
from lemmata.logic.theory import suggestion
from lemmata.loop.config import Config

_CONFIGS = Path(lemmata.config.__file__).parent
_GROUPS = ("agent", "theory")
_RUN_DIR = "hydra.run.dir"
_PATH_KEYS = ("theory.path", _RUN_DIR)


class Composed(NamedTuple):
    config: Config
    run_dir: Path
    run_dir_is_chosen: bool


def compose_config(name: str, overrides: Sequence[str]) -> Composed:
    _require_option("config", name.removesuffix(".yaml"), _CONFIGS)
    prepared = [_prepare(override) for override in overrides]
    try:
        with initialize_config_module("lemmata.config", version_base="1.3"):
            composed = compose(name, prepared, return_hydra_config=True)
        run_dir = Path(str(composed.hydra.run.dir)).expanduser()
        with open_dict(composed):
            del composed["hydra"]
        for key in _leaves(composed):
            _require_key(key)
        config = cast(Config, OmegaConf.to_object(OmegaConf.merge(Config, composed)))
    except OmegaConfBaseException as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"bad value for {error.full_key or 'a key'}: {reason}") from error
    except HydraException as error:
        raise InputError(str(error).split("\n\n")[0]) from error
    config.validate()
    return Composed(config, run_dir, any(_key_of(each) == _RUN_DIR for each in overrides))


def to_yaml(config: Config) -> str:
    return OmegaConf.to_yaml(config)


def _key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+")


def _prepare(override: str) -> str:
    """Checks an override, and writes it so that it holds whether or not the key is set yet."""
    key, value = _key_of(override), override.partition("=")[2]
    if "=" not in override or override.startswith("~"):
        raise InputError(f"expected an override such as key=value, found `{override}`")
    if key in _GROUPS:
        if key == "theory" and value.endswith(".p"):
            raise InputError(f"to run a theory of your own, write theory.path={value}")
        _require_option(key, value.removesuffix(".yaml"), _CONFIGS / key)
        return f"{key}={value}"
    is_hydras = key.startswith("hydra.")
    if not is_hydras:
        _require_key(key, allow_section=True)
    if key in _PATH_KEYS and value != "null" and not value.startswith(("'", '"')):
        # Hydra's grammar refuses accents, commas and brackets outside quotes.
        value = "'" + value.replace("'", "\\'") + "'"
    prepared = f"{key}={value}" if is_hydras else f"++{key}={value}"
    try:
        is_sweep = OverridesParser.create().parse_override(prepared).is_sweep_override()
    except HydraException as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"cannot read the override `{override}`: {reason}") from error
    if is_sweep:
        raise InputError(f"`{override}` gives several values; write a list as [a,b]")
    return prepared


def _require_option(kind: str, name: str, folder: Path) -> None:
    known = sorted(path.stem for path in folder.glob("*.yaml"))
    if name not in known:
        raise InputError(
            f"unknown {kind} `{name}`{suggestion(name, known) or '.'} "
            f"Choose from: {', '.join(known)}"
        )


def _require_key(key: str, allow_section: bool = False) -> None:
    known = list(_leaves(OmegaConf.structured(Config)))
    if key in known or (allow_section and any(leaf.startswith(f"{key}.") for leaf in known)):
        return
    # A key given at the wrong level is as common as a misspelt one.
    elsewhere = [leaf for leaf in known if leaf.split(".")[-1] == key.split(".")[-1]]
    hint = f"; did you mean `{elsewhere[0]}`?" if elsewhere else suggestion(key, known)
    raise InputError(f"unknown config key `{key}`{hint}")


def _leaves(node: DictConfig | dict[Any, Any], prefix: str = "") -> Iterator[str]:
    plain = OmegaConf.to_container(node) if isinstance(node, DictConfig) else node
    for key, value in cast(dict[Any, Any], plain).items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}"
