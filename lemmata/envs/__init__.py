"""Peano, Lean 4 and Coq as step-by-step environments, singly and in pools.

The names in `__all__` are public, as is `lemmata.envs.gym`. Other submodules are internal.
"""

from lemmata.envs.backend import Backend, ProverLost, Rejected
from lemmata.envs.env import ProofEnv
from lemmata.envs.listing import list_theorems
from lemmata.envs.policy import rank_moves
from lemmata.envs.pool import ProofEnvPool
from lemmata.envs.problem import FileTheorem, Problem
from lemmata.envs.records import (
    Action,
    Goal,
    Hypothesis,
    Info,
    Premise,
    Progress,
    State,
    Transition,
)
from lemmata.envs.registry import register_backend
from lemmata.envs.settings import Retrieval, Rewards

__all__ = [
    "Action",
    "Backend",
    "FileTheorem",
    "Goal",
    "Hypothesis",
    "Info",
    "Premise",
    "Problem",
    "Progress",
    "ProofEnv",
    "ProofEnvPool",
    "ProverLost",
    "Rejected",
    "Retrieval",
    "Rewards",
    "State",
    "Transition",
    "list_theorems",
    "rank_moves",
    "register_backend",
]
