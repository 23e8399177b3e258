"""How steps are rewarded, what retrieval returns, and checks of numeric options."""

import math
from dataclasses import dataclass
from typing import Self

from lemmata._peano import InputError

DEFAULT_TIMEOUT = 60.0
DEFAULT_OPEN_TIMEOUT = 600.0
DEFAULT_MEMORY_MB = 4096


@dataclass(frozen=True, kw_only=True)
class Rewards:
    """A tactic earns `proved`, `succeeded` or `failed`, less its share of `depth_penalty`."""

    proved: float = 1.0
    succeeded: float = 0.0
    failed: float = 0.0
    # In full from `max_proof_depth` on.
    depth_penalty: float = 0.1
    retrieve: float = 0.0
    backtrack: float = 0.0
    backtrack_at_start: float = -1.0
    crash: float = -1.0

    @classmethod
    def itp_interface(cls) -> Self:
        """Pays 0.2 for any other tactic that succeeds, so idle steps can outscore a proof."""
        return cls(succeeded=0.2)


@dataclass(frozen=True, kw_only=True)
class Retrieval:
    # How many premises; None for all.
    limit: int | None = 20
    # Only what the problem's own file, header or theory declares.
    local_only: bool = False
    definitions: bool = True
    print_definitions: bool = False
    # If false, local premises come first and then the rest, whatever the goal.
    ranked: bool = True
    every_step: bool = False

    def __post_init__(self) -> None:
        if self.limit is not None:
            require_count("limit", self.limit)


def require_count(name: str, value: object) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise InputError(f"{name} must be a positive whole number, not {value!r}")


def require_seconds(name: str, value: object) -> None:
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        raise InputError(f"{name} must be a positive number of seconds, not {value!r}")
