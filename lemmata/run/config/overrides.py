"""Overrides as users type them, made fit for Hydra's grammar."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException

from lemmata._peano import InputError
from lemmata.logic.theory import suggestion
from lemmata.run.config import keys

GROUPS = ("agent", "theory")


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~").replace("/", ".")


def sweep(overrides: Sequence[str]) -> list[list[str]]:
    """The overrides of each job of a multirun, in Hydra's order."""
    return [list(job) for job in itertools.product(*map(_choices, overrides))]


def prepare(override: str, folders: Sequence[Path]) -> str:
    """Checks an override, and writes it so that it holds whether or not the key is set yet."""
    key, value = key_of(override), override.partition("=")[2]
    if override.startswith("~"):
        raise InputError(f"`{override}`: keys cannot be deleted; write {key}=null to unset one")
    if "=" not in override:
        raise InputError(f"expected an override such as key=value, found `{override}`")
    if key in GROUPS and "," not in value:
        if key == "theory" and value.endswith(".p"):
            raise InputError(f"to run a theory of your own, write theory.path={value}")
        require_option(key, value, [folder / key for folder in folders])
        return f"{key}={value}"
    is_hydras = key.startswith("hydra.")
    if not is_hydras:
        keys.require_key(key, allow_section=True)
    if key in keys.PATHS and value != "null" and not value.startswith(("'", '"')):
        # Hydra's grammar refuses accents, commas and brackets outside quotes.
        value = "'" + value.replace("'", "\\'") + "'"
    prepared = f"{override.partition('=')[0]}={value}" if is_hydras else f"++{key}={value}"
    if _parse(prepared, override).is_sweep_override():
        raise InputError(
            f"`{override}` gives several values; add --multirun, or write a list as [a,b]"
        )
    return prepared


def require_option(kind: str, name: str, folders: Sequence[Path]) -> None:
    name = name.removesuffix(".yaml")
    if not any((folder / f"{name}.yaml").is_file() for folder in folders):
        known = sorted({path.stem for folder in folders for path in folder.glob("*.yaml")})
        raise InputError(
            f"unknown {kind} `{name}`{suggestion(name, known) or '.'} "
            f"Choose from: {', '.join(known)}"
        )


def _choices(override: str) -> list[str]:
    key, _, value = override.partition("=")
    if key_of(override) in keys.PATHS and not value.startswith(("'", '"')):
        return [f"{key}={path}" for path in value.split(",")]
    parsed = _parse(override, override)
    if not parsed.is_sweep_override():
        return [override]
    try:
        return [f"{key}={choice}" for choice in parsed.sweep_string_iterator()]
    except HydraException as error:
        raise InputError(f"`{override}`: list the values, or use range()") from error


def _parse(text: str, typed: str) -> Override:
    try:
        return OverridesParser.create().parse_override(text)
    except HydraException as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"cannot read the override `{typed}`: {reason}") from error
