"""Lemmata teaches itself mathematics from a theory's axioms.

The names in `__all__`, and those of `plugins`, `envs` and `rl`, are the public Python interface.
"""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmata._peano import InputError
from lemmata.logic.statement import Statement
from lemmata.logic.theory import READERS, Theory
from lemmata.prover.results import SearchResult
from lemmata.prover.search import prove

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent
    from lemmata.loop.run import Run
    from lemmata.solving import solve

__all__ = ["Agent", "InputError", "Run", "SearchResult", "Statement", "Theory", "prove", "solve"]

# Importing torch takes seconds and Hydra a moment, so each waits until it is needed.
_LAZY = {"Agent": "lemmata.agent.agent", "Run": "lemmata.loop.run", "solve": "lemmata.solving"}


def _read_lean(path: Path, premises: Sequence[str] | None) -> Theory:
    from lemmata.lean.whole_file import read_theory

    return read_theory(path, premises)


READERS[".lean"] = _read_lean


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'lemmata' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)
