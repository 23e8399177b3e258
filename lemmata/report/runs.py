"""Runs as the report needs them, and how their configs compare."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import yaml
from omegaconf import DictConfig, OmegaConf

from lemmata._peano import InputError
from lemmata.logic.lemmas import Lemma
from lemmata.logic.theory import Theory
from lemmata.prover.evaluation import Score
from lemmata.prover.goals import GoalState
from lemmata.run.config.keys import leaves
from lemmata.run.inputs import Inputs
from lemmata.run.storage.directory import CONFIG_FILE, Row, read_rows, require_run
from lemmata.run.storage.history import (
    StoredOutcome,
    library_of,
    read_goals,
    read_library,
    read_outcomes,
)

_UNSET = "(unset)"


@dataclass(frozen=True)
class Evaluation:
    # Of training that the agent had had.
    iterations: int
    seconds: float
    scores: dict[str, Score]


@dataclass(frozen=True)
class StoredRun:
    name: str
    config: dict[str, str]
    inputs: Inputs
    theory: Theory
    metrics: list[Row]
    outcomes: list[StoredOutcome]
    lemmas: list[Lemma]
    goals: list[GoalState]

    @classmethod
    def read(cls, path: Path, name: str) -> Self:
        require_run(path)
        metrics = read_rows(path / "metrics.jsonl")
        config, inputs = _read_config(path / CONFIG_FILE), Inputs.read(path)
        # The library is written first, so read in this order it has all that the goals cite.
        goals, lemmas, outcomes = read_goals(path), read_library(path), read_outcomes(path)
        record = inputs.theory
        if inputs.theories:
            # Of several theories, the statements of the last are shown.
            last = metrics[-1]["theory"] if metrics else record["name"]
            record = next(each for each in inputs.theories if each["name"] == last)
            visited = {row["iteration"] for row in metrics if row["theory"] == last}
            lemmas = read_library(path, library_of(last))
            outcomes = [each for each in outcomes if each.iteration in visited]
        theory = Theory.from_record(record)
        return cls(name, config, inputs, theory, metrics, outcomes, lemmas, goals)

    def notations(self, statements: Sequence[str]) -> list[str]:
        return self.theory.engine.notations(statements)

    def evaluations(self) -> list[Evaluation]:
        first = [Evaluation(0, 0.0, row.get("first_evaluation", {})) for row in self.metrics[:1]]
        later = [
            Evaluation(row["iteration"] + 1, row["elapsed"], row["evaluation"])
            for row in self.metrics
        ]
        return [each for each in first + later if each.scores]


def read_runs(paths: Sequence[Path]) -> list[StoredRun]:
    """Each is named by as little of its path as tells it from the others."""
    places = {path.resolve(): path for path in paths}
    shared = os.path.commonpath([place.parent for place in places])
    return [StoredRun.read(path, str(place.relative_to(shared))) for place, path in places.items()]


def differences(runs: Sequence[StoredRun]) -> dict[str, list[str]]:
    """The config keys in which the runs differ, with each run's value."""
    keys = dict.fromkeys(key for run in runs for key in run.config)
    values = {key: [run.config.get(key, _UNSET) for run in runs] for key in keys}
    return {key: each for key, each in values.items() if len(set(each)) > 1}


def by_config(runs: Sequence[StoredRun]) -> dict[str, list[StoredRun]]:
    """Runs that differ only in their seed go together, under a label."""
    groups: dict[str, list[StoredRun]] = {}
    for run in runs:
        groups.setdefault(repr(sorted((run.config | {"seed": ""}).items())), []).append(run)
    return {
        group[0].name + (f" ({len(group)} seeds)" if len(group) > 1 else ""): group
        for group in groups.values()
    }


def _read_config(path: Path) -> dict[str, str]:
    try:
        stored: Any = OmegaConf.load(path)
    except (FileNotFoundError, UnicodeDecodeError, yaml.YAMLError):
        stored = None
    if not isinstance(stored, DictConfig):
        raise InputError(f"{path} is missing or damaged")
    return {key: str(OmegaConf.select(stored, key)) for key in leaves(stored)}
