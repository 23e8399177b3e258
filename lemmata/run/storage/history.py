"""Reading what a run has found, whether it is finished, still going or killed."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from lemmata.logic.carrying import LIBRARIES
from lemmata.logic.files import read_record
from lemmata.logic.lemmas import Lemma
from lemmata.logic.scripts import Lines
from lemmata.prover.goals import GoalState
from lemmata.prover.results import Status

LIBRARY, GOALS_FILE = "library", "goals.json"


class Features(msgspec.Struct):
    length: int
    depth: int = 0
    rules: list[str] = []


class StoredOutcome(msgspec.Struct):
    iteration: int
    name: str
    problem: str
    status: Status
    source: str
    difficulty: str
    proof: Lines | None
    proof_features: Features | None
    counterexample: str | None
    expansions: int = 0
    actions: list[str] | None = None
    logprob: float | None = None


def read_outcomes(run: Path) -> list[StoredOutcome]:
    """Of all iterations in order, whichever of their files are cumulative."""
    numbers = (path.stem.removeprefix("outcomes_") for path in run.glob("outcomes_*.json"))
    written = sorted((int(number) for number in numbers if number.isdecimal()), reverse=True)
    parts = list(_newest_first(run, written))
    return [outcome for part in reversed(parts) for outcome in part]


def read_iteration(run: Path, number: int) -> list[StoredOutcome]:
    rows = read_record(run / f"outcomes_{number}.json", list[StoredOutcome])
    return [row for row in rows if row.iteration == number]


def library_of(theory: str) -> str:
    """In a run with several, a theory's own files have this name and a suffix."""
    return f"{LIBRARIES}/{theory}"


def read_library(run: Path, stem: str = LIBRARY) -> list[Lemma]:
    path = run / f"{stem}.json"
    return read_record(path, list[Lemma]) if path.exists() else []


def read_goals(run: Path) -> list[GoalState]:
    return read_record(run / GOALS_FILE, list[GoalState]) if (run / GOALS_FILE).exists() else []


def _newest_first(run: Path, numbers: list[int]) -> Iterator[list[StoredOutcome]]:
    covered = None
    for number in numbers:
        if covered is None or number < covered:
            rows = read_record(run / f"outcomes_{number}.json", list[StoredOutcome])
            covered = min((row.iteration for row in rows), default=number)
            yield rows
