"""What the stages hand on. Each record is the one before it, and what its stage has added."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from lemmata.agent.examples import Example, Losses
from lemmata.cluster.task import Weights
from lemmata.logic.theory import NumberedLemma, Theory
from lemmata.prover.diagnosis import Finding
from lemmata.prover.outcomes import Outcome
from lemmata.prover.results import SearchResult
from lemmata.prover.settings import SearchSettings

# Statements, and how each is to be searched.
Work = tuple[list[str], SearchSettings]


class Conjecture(NamedTuple):
    name: str
    statement: str
    source: str


class Refuted(NamedTuple):
    statement: str
    source: str
    counterexample: str
    # Only a goal has one.
    name: str = ""


@dataclass
class Begun:
    number: int


@dataclass
class Posed(Begun):
    conjectures: list[Conjecture]
    # A sample of the proposals that a tester refuted.
    refuted: list[Refuted]
    # What became of the conjecturer's samples: how many were repeated, refuted, trivial and open.
    samples: dict[str, int]
    # How many of each source's proposals each filter dropped.
    dropped: dict[str, dict[str, int]]
    # For each source, what it proposed that is no statement.
    ill_typed: dict[str, list[str]]


@dataclass
class Planned(Posed):
    """All that its searches depend on. With a lag, the teacher's agent moves on while they run."""

    # Of the goals that a sketch has proved, which need no search.
    finished: list[SearchResult]
    work: list[Work]
    lemmas: list[NumberedLemma]
    weights: Weights | None


@dataclass
class Searched(Planned):
    # A conjecture has none if time ran out before its search.
    results: list[SearchResult]
    # The theory with the plan's lemmas, which the proofs may cite.
    rules: Theory


@dataclass
class Scored(Searched):
    outcomes: list[Outcome]
    thresholds: dict[str, float]


@dataclass
class Selected(Scored):
    examples: list[Example]
    # The same examples as a person reads them.
    readable: list[Any]


@dataclass
class Admitted(Selected):
    new_theorems: list[Outcome]
    # The sorts that were newly shown to have one element.
    collapses: list[Finding]


@dataclass
class Trained(Admitted):
    losses: list[Losses]


@dataclass(frozen=True)
class Iteration:
    """A finished iteration, as callbacks and a `Run` give it."""

    number: int
    # Its row of metrics.jsonl.
    metrics: dict[str, Any]
    outcomes: list[Outcome]

    def __repr__(self) -> str:
        return f"Iteration({self.number}, {self.metrics['counts']}, {len(self.outcomes)} outcomes)"
