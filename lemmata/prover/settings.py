"""What a search's result depends on, besides the theory, the statement and the weights."""

import dataclasses
import json
import math
import os
import sys
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from lemmata._peano import InputError

DEFAULT_NODES = 1000
# For each goal of a problem file, which has no limit on nodes unless one is given.
PROBLEM_SECONDS = 10.0
MAX_NODES = 2**31
MAX_SEED = 2**63 - 1
# Statements searched in lockstep. A network's outputs vary with its batch, so this is fixed too.
DEFAULT_TASK_SIZE = 16
# A GPU wants thousands of leaves a batch, and the next batch ready when it is done.
GPU_TASK_SIZE, GPU_LANES = 128, 2

Count = Annotated[int, Meta(ge=0, le=2**31)]
PositiveCount = Annotated[int, Meta(ge=1, le=2**31)]
Positive = Annotated[float, Meta(gt=0, le=sys.float_info.max)]
Share = Annotated[float, Meta(ge=0, le=1)]


def require_seconds(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")


def require_seed(seed: int) -> None:
    if not isinstance(seed, int) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}")


def require_loaded(agent: object) -> None:
    if isinstance(agent, str | os.PathLike):
        raise InputError(f"agent must be an Agent, such as Agent.load({os.fspath(agent)!r})")


@dataclass
class Tuning:
    """The keys under `agent.search`."""

    leaves_per_batch: PositiveCount = 32
    exploration: Positive = 1.0
    uniform_share: Share = 0.25
    hint_share: Share = 0.5
    discount: Share = 0.95
    max_moves: PositiveCount = 256
    forward_equations: bool = False
    big_steps: bool = True
    max_hindsight: Count = 4
    max_lessons: Count = 8
    max_subgoals: Count = 3

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))


@dataclass
class SearchSettings(Tuning):
    expansions: int = DEFAULT_NODES
    timeout: float | None = None
    seed: int = 0
    # Give up subgoals that a tester refutes.
    prune: bool = False
    # None for the device's fastest.
    precision: str | None = None
    # A task's statements are searched in this many groups, which take turns with the network.
    lanes: int = 1

    def without_harvest(self) -> "SearchSettings":
        """The same search, giving nothing but its proof, and with no help from hints or testers."""
        return dataclasses.replace(
            self, max_hindsight=0, max_lessons=0, max_subgoals=0, hint_share=0, prune=False
        )
