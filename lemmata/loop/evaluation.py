"""Scoring an agent on statement sets. Only which statements were proved leaves this module."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from lemmata._peano import InputError
from lemmata.logic.statements import Statement, read_statements
from lemmata.logic.theory import Theory
from lemmata.loop.config import Config
from lemmata.prover.results import SearchResult


class Score(TypedDict):
    proved: int
    total: int
    # Statements whose search was cut short by a time limit or an error, or never started.
    unfinished: int
    names: list[str]


def load_statement_sets(config: Config, theory: Theory) -> dict[str, list[Statement]]:
    if not config.evaluation.enabled:
        return {}
    chosen = config.theory.statement_sets
    paths = theory.statement_sets if chosen is None else [Path(p).expanduser() for p in chosen]
    sets = {path.stem: read_statements(path, theory) for path in paths}
    if len(sets) < len(paths):
        raise InputError("two files in theory.statement_sets have the same name")
    return sets


def score(statements: Sequence[Statement], results: Sequence[SearchResult]) -> Score:
    """`results` are those of the first statements, which may be all of them."""
    searched = zip(statements, results, strict=False)
    names = [statement.name for statement, result in searched if result.found]
    finished = sum(result.status in ("proved", "unknown") for result in results)
    total = len(statements)
    return {"proved": len(names), "total": total, "unfinished": total - finished, "names": names}
