"""Lemmata teaches itself mathematics from a theory's axioms.

The names in `__all__` are the public Python interface. Submodules are internal.
"""

from typing import TYPE_CHECKING, Any

from lemmata._peano import InputError
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.prover.results import SearchResult
from lemmata.prover.search import prove

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

__all__ = ["Agent", "InputError", "SearchResult", "Statement", "Theory", "prove"]


def __getattr__(name: str) -> Any:
    # Importing torch takes seconds, so it waits until an agent is asked for.
    if name == "Agent":
        from lemmata.agent.agent import Agent

        return Agent
    raise AttributeError(f"module 'lemmata' has no attribute {name!r}")
