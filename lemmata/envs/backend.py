"""What an environment needs of a prover, and which provers there are."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from lemmata._peano import EngineError, InputError
from lemmata.envs.records import Goals, Premise
from lemmata.envs.settings import Retrieval
from lemmata.logic.theory import suggestion

if TYPE_CHECKING:
    from lemmata.envs.problem import FileTheorem, Problem


class Rejected(Exception):
    """A tactic failed, in the prover's own words. The proof stands as it was."""

    def __init__(self, message: str, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class ProverLost(EngineError):
    """The prover crashed or had to be ended. Its backend starts another at the next `open`."""

    def __init__(self, message: str, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class Backend(Protocol):
    """Holds one proof at a time, as a stack of states. `depth` counts the runs below a state.

    Any method may raise `ProverLost`. `timeout` is in seconds.
    """

    def open(self, problem: Problem, timeout: float) -> Goals:
        """Drops the proof in hand and starts this one. Raises `InputError` for a bad problem."""

    def run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        """Drops the states above `depth`, and pushes the one after all `tactics`.

        Raises `Rejected` if one fails. Gives no goals only if the kernel has accepted the proof.
        """

    def moves(self, depth: int) -> list[tuple[str, bool]]:
        """The legal tactics, each with whether it closes the goal; none if they are countless."""

    def retrieve(
        self, depth: int, query: str | None, options: Retrieval, timeout: float
    ) -> tuple[Premise, ...]: ...

    def dump(self, tactics: Sequence[str], timeout: float) -> str:
        """A file that holds the proof in hand, which these tactics finished."""

    def theorems(self, file: Problem, timeout: float) -> list[FileTheorem]:
        """Those of a file, given as a problem without a name. May drop the proof in hand."""

    def close(self) -> None: ...


# It is given the megabytes that its prover may use, and starts nothing before `open`.
BackendFactory = Callable[[int], Backend]


class _Entry(NamedTuple):
    suffix: str
    # Those that ship are named, and imported when first used.
    factory: BackendFactory | str


_PROVERS = {
    "peano": _Entry(".p", "lemmata.envs.peano:PeanoBackend"),
    "lean": _Entry(".lean", "lemmata.envs.lean.backend:LeanBackend"),
    "coq": _Entry(".v", "lemmata.envs.coq.backend:CoqBackend"),
}


def register_backend(prover: str, factory: BackendFactory, *, suffix: str) -> None:
    """Makes `prover` known to `Problem`, along with files that end in `suffix`."""
    _PROVERS[prover] = _Entry(suffix, factory)


def require_prover(prover: str) -> None:
    if prover not in _PROVERS:
        hint = suggestion(str(prover).lower(), _PROVERS) or "."
        raise InputError(f"unknown prover `{prover}`{hint} There are: {', '.join(_PROVERS)}")


def factory_of(prover: str) -> BackendFactory:
    factory = _PROVERS[prover].factory
    if not isinstance(factory, str):
        return factory
    module, name = factory.split(":")
    shipped: BackendFactory = getattr(importlib.import_module(module), name)
    return shipped


def provers_by_suffix() -> dict[str, str]:
    return {entry.suffix: prover for prover, entry in _PROVERS.items()}
