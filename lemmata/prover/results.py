"""What searches return. These records cross between processes as JSON."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from lemmata.logic.scripts import Script

Stop = Literal["proved", "exhausted", "out_of_expansions", "out_of_time", "error"]
Status = Literal["proved", "unknown", "timeout", "error"]

_STATUS_OF_STOP: dict[Stop, Status] = {
    "proved": "proved",
    "exhausted": "unknown",
    "out_of_expansions": "unknown",
    "out_of_time": "timeout",
    "error": "error",
}


class Lesson(NamedTuple):
    """A state as text, the move to take there if one is known, and the state's value."""

    state: str
    action: str | None
    value: float


@dataclass(frozen=True)
class Proof:
    """A checked theorem. `statement` is in canonical form."""

    statement: str
    script: Script
    actions: list[str]
    lessons: list[Lesson]
    depth: int
    rules: list[str]
    logprob: float = 0.0

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(**{**record, "lessons": [Lesson(**lesson) for lesson in record["lessons"]]})

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "lessons": [lesson._asdict() for lesson in self.lessons]}


@dataclass(frozen=True)
class SearchResult:
    """The outcome of one search."""

    statement: str
    stop: Stop
    expansions: int = 0
    seconds: float = 0.0
    error: str | None = None
    # How many expansions had more moves than the cap.
    capped: int = 0
    found: Proof | None = field(default=None, repr=False)
    hindsight: list[Proof] = field(default_factory=list, repr=False)
    lessons: list[Lesson] = field(default_factory=list, repr=False)

    @property
    def status(self) -> Status:
        return _STATUS_OF_STOP[self.stop]

    @property
    def proof(self) -> Script | None:
        """The script's lines, with a nested list for each block."""
        return None if self.found is None else self.found.script

    def proofs(self) -> list[Proof]:
        """All that the search proved."""
        return self.hindsight if self.found is None else [self.found, *self.hindsight]

    def as_error(self, reason: str) -> "SearchResult":
        """The same search with nothing to learn from."""
        return SearchResult(self.statement, "error", self.expansions, self.seconds, reason)

    def with_proofs(self, proofs: list[Proof]) -> "SearchResult":
        """The same search with these in place of `proofs()`."""
        if self.found is None:
            return dataclasses.replace(self, hindsight=proofs)
        return dataclasses.replace(self, found=proofs[0], hindsight=proofs[1:])

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        plain = {key: value for key, value in record.items() if key not in ("proof", "status")}
        plain["found"] = record["proof"] and Proof.from_json(record["proof"])
        plain["hindsight"] = [Proof.from_json(proof) for proof in record["hindsight"]]
        plain["lessons"] = [Lesson(**lesson) for lesson in record["lessons"]]
        return cls(**plain)

    def to_json(self) -> dict[str, Any]:
        return {
            **{key: value for key, value in vars(self).items() if key != "found"},
            "status": self.status,
            "proof": self.found and self.found.to_json(),
            "hindsight": [proof.to_json() for proof in self.hindsight],
            "lessons": [lesson._asdict() for lesson in self.lessons],
        }
