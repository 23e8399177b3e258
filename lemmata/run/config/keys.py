"""The config's keys: which exist, which of Minimo's are ignored, and which a run cannot change."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from lemmata._peano import InputError
from lemmata.logic.theory import suggestion
from lemmata.run.config.schema import Config

# Not a dataclass field, since it is a Python keyword.
CONTINUE = "continue"
RUN_DIR = "hydra.run.dir"
PATHS = ("theory.path", "agent_path", "fixed_statements_path", CONTINUE, RUN_DIR, "hydra.sweep.dir")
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
    "fixed_statements_path",
    "fixed_benchmark",
    "train_on_fixed_statements",
    "agent.policy.type",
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
def known_keys() -> list[str]:
    return list(leaves(OmegaConf.structured(Config)))


def require_key(key: str, allow_section: bool = False) -> None:
    known = [*known_keys(), CONTINUE]
    is_section = allow_section and any(is_under(leaf, [key]) for leaf in known)
    if key in known or is_section or is_under(key, LEGACY):
        return
    # A key given at the wrong level is as common as a misspelt one.
    elsewhere = [leaf for leaf in known if leaf.split(".")[-1] == key.split(".")[-1]]
    hint = f"; did you mean `{elsewhere[0]}`?" if elsewhere else suggestion(key, known)
    raise InputError(f"unknown config key `{key}`{hint}")
