"""What searches return. These records cross between processes as JSON, and are validated there."""

import dataclasses
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from lemmata.logic.scripts import Lines, Script
from lemmata.logic.theory import Theory

Stop = Literal["proved", "refuted", "exhausted", "out_of_expansions", "out_of_time", "error"]
Status = Literal["proved", "refuted", "unknown", "timeout", "error"]
Count = Annotated[int, Meta(ge=0, le=2**32)]

_STATUS_OF_STOP: dict[Stop, Status] = {
    "proved": "proved",
    "refuted": "refuted",
    "exhausted": "unknown",
    "out_of_expansions": "unknown",
    "out_of_time": "timeout",
    "error": "error",
}
# `induct` stands for its rule and at least a step in each of two cases.
_STEPS_OF_VERB = {"intro": 0, "induct": 3}


class Lesson(Struct, frozen=True):
    """A state as text, the move to take there if one is known, and the state's value."""

    state: str
    action: str | None
    value: Annotated[float, Meta(ge=0, le=1)]


@dataclass(frozen=True)
class Proof:
    """A checked theorem. `statement` is in canonical form."""

    statement: str
    script: Lines
    actions: list[str]
    depth: Count
    rules: list[str]
    logprob: Annotated[float, Meta(ge=-1e30, le=0)] = 0.0
    # One for each step. Whoever checks the script reads them off it; they are never taken as sent.
    lessons: list[Lesson] = field(default_factory=list)


class SolvedState(Struct, frozen=True):
    """A state as a theorem. The script's first `inputs` steps introduce its context."""

    statement: str
    script: Lines
    inputs: Count


@dataclass(frozen=True)
class SearchResult:
    """The outcome of one search."""

    statement: str
    stop: Stop
    expansions: Count = 0
    seconds: Annotated[float, Meta(ge=0, le=1e12)] = 0.0
    error: str | None = None
    # For a refuted statement: a case in which it is false and the premises hold, as text.
    counterexample: str | None = None
    # How many expansions had more moves than the cap.
    capped: Count = 0
    found: Proof | None = field(default=None, repr=False)
    hindsight: list[Proof] = field(default_factory=list, repr=False)
    solved: list[SolvedState] = field(default_factory=list, repr=False)
    # The values of unsolved states; and once they are checked, the moves of the solved ones.
    lessons: list[Lesson] = field(default_factory=list, repr=False)
    # Conjectures that might have helped a failed search.
    subgoals: list[str] = field(default_factory=list, repr=False)
    # The functions that are not shown to terminate. The verdict is relative to their equations.
    assumed: list[str] = field(default_factory=list)

    @property
    def status(self) -> Status:
        return _STATUS_OF_STOP[self.stop]

    @property
    def proof(self) -> Script | None:
        """The script's lines, with a nested list for each block."""
        return None if self.found is None else self.found.script


R = TypeVar("R", bound=SearchResult)


def qualified(result: R, theory: Theory) -> R:
    """`result` as a verdict on the file that `theory` came from."""
    if result.stop == "refuted" and theory.omits_premises:
        result = dataclasses.replace(result, stop="exhausted", counterexample=None)
    return dataclasses.replace(result, assumed=theory.assumed)


def count_steps(proof: Proof) -> int:
    """Those that use a rule."""
    return sum(_STEPS_OF_VERB.get(action.partition(" ")[0], 1) for action in proof.actions)


def proofs_of(result: SearchResult) -> list[Proof]:
    """All that the search proved."""
    return result.hindsight if result.found is None else [result.found, *result.hindsight]


def with_proofs(result: SearchResult, proofs: list[Proof]) -> SearchResult:
    """The same search with these in place of `proofs_of(result)`."""
    if result.found is None:
        return dataclasses.replace(result, hindsight=proofs)
    return dataclasses.replace(result, found=proofs[0], hindsight=proofs[1:])
