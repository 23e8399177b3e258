"""Checking composed values against the schema, a key at a time so that no mistake hides any."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, cast

import msgspec
from msgspec import inspect
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from lemmata._peano import InputError
from lemmata.prover.difficulty import Buckets
from lemmata.run.config import keys
from lemmata.run.config.schema import Config

_NOUNS = {
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.BoolType: "true or false",
    inspect.StrType: "text",
    inspect.ListType: "a list, written as [a,b]",
    inspect.DictType: "a section with keys of its own",
}


@dataclass
class Values:
    """What a composed config sets."""

    # By key: those that are right, converted to their types.
    valid: dict[str, Any] = field(default_factory=dict)
    mistakes: list[str] = field(default_factory=list)
    # Minimo's keys.
    ignored: list[str] = field(default_factory=list)


def read_values(composed: DictConfig) -> Values:
    values = Values()
    _read_section(composed, "", OmegaConf.structured(Config), values)
    return values


def to_config(values: dict[str, Any]) -> Config:
    config = Config()
    for key, value in values.items():
        *sections, name = key.split(".")
        owner: object = config
        for section in sections:
            owner = getattr(owner, section)
        setattr(owner, name, value)
    return config


def joint_mistakes(config: Config) -> Iterator[str]:
    """Those that no one value's type and range show."""
    policy = config.agent.policy
    if policy.n_embd % policy.n_head:
        yield (
            f"agent.policy.n_embd ({policy.n_embd}) must be a multiple of "
            f"agent.policy.n_head ({policy.n_head})"
        )
    if config.goals is not None and (config.fixed_benchmark or config.fixed_statements_path):
        yield "a run has goals or fixed statements, not both"
    for_one = (config.goals, config.fixed_statements_path, config.fixed_benchmark)
    if config.theories and any((*for_one, config.library.pinned)):
        yield "goals, fixed statements and pinned lemmas are of one theory, so not for `theories`"
    if config.theories == []:
        yield "theories is an empty list"
    if not config.library.enabled and (config.library.pinned or config.plugins.admission):
        yield "library.pinned and plugins.admission need library.enabled"
    try:
        Buckets.parse(config.difficulty_buckets)
    except InputError as error:
        yield str(error)


def _read_section(section: DictConfig, prefix: str, schema: DictConfig, values: Values) -> None:
    for name in section:
        key = f"{prefix}{name!s}"
        try:
            if key in keys.LEGACY:
                values.ignored.append(key)
            elif "." in str(name):
                first, _, rest = str(name).partition(".")
                values.mistakes.append(
                    f"YAML takes `{name!s}` for one name; write `{first}:`, and `{rest}` indented "
                    "under it, a level for each dot"
                )
            elif key != "hydra":
                _read_value(key, section[name], schema, values)
        except MissingMandatoryValue:
            values.mistakes.append(f"{key} needs a value")
        except OmegaConfBaseException as error:
            values.mistakes.append(f"bad value for {key}: {str(error).splitlines()[0]}")


def _read_value(key: str, value: Any, schema: DictConfig, values: Values) -> None:
    if key == keys.CONTINUE:
        values.valid[key] = None if value is None else str(value)
    elif key in keys.known_keys():
        plain = _plain(value)
        try:
            # OmegaConf converts as Hydra's users expect, and msgspec knows the ranges.
            OmegaConf.update(schema, key, plain, merge=False)
            converted = _plain(OmegaConf.select(schema, key))
            values.valid[key] = msgspec.convert(converted, keys.known_keys()[key])
        except (OmegaConfBaseException, msgspec.ValidationError):
            wanted = _wanted(inspect.type_info(keys.known_keys()[key]), plain)
            values.mistakes.append(
                f"{key} must be {wanted}, not {'null' if plain is None else plain}"
            )
    elif isinstance(value, DictConfig) and (len(value) or keys.is_section(key)):
        _read_section(value, f"{key}.", schema, values)
    elif not keys.is_section(key):
        values.mistakes.append(keys.unknown_key(key))
    elif key in ("theory", "agent") and isinstance(value, str):
        values.mistakes.append(
            f"`{key}: {value}` does not choose the {key}; under `defaults:`, write "
            f"`- bootstrap` and then `- override {key}: {value}`"
        )
    elif value is not None:
        values.mistakes.append(f"{key} is a section with keys of its own, not {value}")


def _plain(value: Any) -> Any:
    return OmegaConf.to_container(value, resolve=True) if OmegaConf.is_config(value) else value


def _wanted(kind: inspect.Type, value: object) -> str:
    """What a value of this type must be, as far as `value` is not."""
    if isinstance(kind, inspect.UnionType):
        return _wanted(kind.types[0], value)
    if isinstance(kind, inspect.Metadata):
        return cast(str, (kind.extra_json_schema or {})["description"])
    if isinstance(kind, inspect.IntType | inspect.FloatType) and type(value) in (int, float):
        number = cast(float, value)
        if kind.gt is not None:
            return "a positive number"
        if kind.ge is not None and not number >= kind.ge:
            return f"at least {kind.ge}"
        if kind.le is not None and number > kind.le:
            return f"at most {kind.le}"
    return _NOUNS[type(kind)]
