"""Scoring an agent on statement sets. Only which statements were proved leaves this module."""

from collections.abc import Sequence
from typing import TypedDict

from lemmata.logic.theory import NamedStatement
from lemmata.prover.results import SearchResult


class Score(TypedDict):
    proved: int
    total: int
    # Statements whose search was cut short by a time limit or an error, or never started.
    unfinished: int
    # Statements that the agent was trained on, as fixed statements.
    trained_on: int
    names: list[str]


def score(
    statements: Sequence[NamedStatement], results: Sequence[SearchResult], seen: int
) -> Score:
    statuses = {result.statement: result.status for result in results}
    names = [name for name, text in statements if statuses.get(text) == "proved"]
    finished = sum(statuses.get(text) in ("proved", "unknown") for _, text in statements)
    return {
        "proved": len(names),
        "total": len(statements),
        "unfinished": len(statements) - finished,
        "trained_on": seen,
        "names": names,
    }
