"""What an environment needs of a prover."""

from collections.abc import Callable, Sequence
from typing import Protocol

from lemmata._peano import EngineError
from lemmata.envs.problem import FileTheorem, Problem
from lemmata.envs.records import Goals, Premise
from lemmata.envs.settings import Retrieval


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
