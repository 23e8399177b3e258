"""Overrides as users type them, made fit for Hydra's grammar."""

import itertools
from collections.abc import Collection

from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import IntervalSweep, Override
from hydra.errors import HydraException

from lemmata._peano import InputError
from lemmata.logic.files import is_problem_file
from lemmata.run.config import keys

# Ours, whose options are chosen with or without a plus.
GROUPS = ("agent", "theory")
# Of a longer sweep, only so many values are checked before it starts.
_MAX_VALUES = 32
_SWEEP_FUNCTIONS = ("choice(", "sort(", "shuffle(", "tag(")


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~").replace("/", ".")


def tidy(override: str, multirun: bool, chosen_groups: Collection[str]) -> str:
    """Writes it so that it holds whether or not its key is set yet.

    `chosen_groups` are those for which the config has an option already.
    """
    key, (typed, has_value, value) = key_of(override), override.partition("=")
    if override.startswith("~"):
        return override
    if not has_value:
        raise InputError(f"expected an override such as key=value, found `{override}`")
    if key == "theory" and is_problem_file(value):
        raise InputError(f"to run a theory of your own, write theory.path={value}")
    if key in GROUPS:
        return f"{'' if key in chosen_groups else '+'}{key}={value}"
    if (
        key in keys.PATHS
        and value != "null"
        and not value.startswith(("'", '"', *_SWEEP_FUNCTIONS))
    ):
        # Hydra's grammar refuses accents, commas and brackets outside quotes.
        is_sweep = multirun and not key.startswith("hydra.")
        value = ",".join(map(quoted, value.split(",") if is_sweep else [value]))
    if key.startswith("hydra.") or (typed == key and key in keys.known_keys()):
        return f"{typed}={value}"
    is_key = "." in typed or key in (*keys.known_keys(), keys.CONTINUE) or keys.is_section(key)
    return f"++{key}={value}" if is_key else override


def quoted(text: str) -> str:
    return "'" + text.replace("'", "\\'") + "'"


def values_of(override: str, multirun: bool) -> list[str]:
    """The override itself; or if it sweeps, one for each of its values or an interval's ends."""
    parsed = _parse(override)
    if not parsed.is_sweep_override():
        return [override]
    if not multirun:
        typed = override.lstrip("+")
        raise InputError(
            f"`{typed}` gives several values; add --multirun, or write a list as [a,b]"
        )
    sweep = parsed.value()
    try:
        ends = [str(sweep.start), str(sweep.end)] if isinstance(sweep, IntervalSweep) else None
        values = ends or list(itertools.islice(parsed.sweep_string_iterator(), _MAX_VALUES))
    except HydraException as error:
        raise InputError(f"`{override}`: {str(error).splitlines()[0]}") from error
    if not values:
        raise InputError(f"`{override}` gives no value")
    return [f"{parsed.get_key_element()}={value}" for value in values]


def _parse(override: str) -> Override:
    try:
        parser = OverridesParser.create(GlobalHydra.instance().config_loader())
        return parser.parse_overrides([override])[0]
    except HydraException as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"cannot read the override `{override.lstrip('+')}`: {reason}") from error
