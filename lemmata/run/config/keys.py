"""The config's keys: which exist, which of Minimo's are ignored, and which a run cannot change."""

import dataclasses
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast, get_type_hints

from omegaconf import DictConfig, OmegaConf

from lemmata.logic.spelling import suggestion
from lemmata.run.config.schema import Config

# Not a dataclass field, since it is a Python keyword.
CONTINUE = "continue"
RUN_DIR = "hydra.run.dir"
SWEEP_DIR = "hydra.sweep.dir"
PATHS = (
    *("theory.path", "agent_path", "goals", "fixed_statements_path", "library.pinned"),
    *(CONTINUE, RUN_DIR, SWEEP_DIR),
)
LEGACY = (
    "agent.type",
    "agent.node_type",
    "agent.expansions",
    "agent.max_searches",
    "agent.max_examples",
    "agent.curiosity",
    "agent.policy.value_prior_weight",
    "agent.policy.max_pos_neg_ratio",
)
FROZEN = (
    "theory.name",
    "theory.path",
    "theory.premises",
    "agent_path",
    "goals",
    "theories",
    "iterations_per_theory",
    "fixed_statements_path",
    "fixed_benchmark",
    "train_on_fixed_statements",
    "agent.policy.type",
    "agent.policy.network",
    "agent.policy.n_layer",
    "agent.policy.n_head",
    "agent.policy.n_embd",
)


def leaves(node: DictConfig | dict[Any, Any], prefix: str = "") -> Iterator[str]:
    plain = OmegaConf.to_container(node) if isinstance(node, DictConfig) else node
    for key, value in cast(dict[Any, Any], plain).items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}"


def is_under(key: str, sections: Iterable[str]) -> bool:
    return any(key == section or key.startswith(f"{section}.") for section in sections)


@cache
def known_keys() -> dict[str, Any]:
    """Each with its annotated type."""
    return dict(_typed_keys(Config, ""))


def is_section(key: str) -> bool:
    return any(known.startswith(f"{key}.") for known in known_keys())


def unknown_key(key: str) -> str:
    known = [*known_keys(), CONTINUE]
    # A key given at the wrong level is as common as a misspelt one.
    elsewhere = [leaf for leaf in known if leaf.split(".")[-1] == key.split(".")[-1]]
    hint = f"; did you mean `{elsewhere[0]}`?" if elsewhere else suggestion(key, known)
    return f"unknown config key `{key}`{hint}"


def _typed_keys(section: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, kind in get_type_hints(section, include_extras=True).items():
        if dataclasses.is_dataclass(kind):
            yield from _typed_keys(kind, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", kind
