"""What the sources that keep statements for later have in common."""

from collections.abc import Callable, Container, Mapping
from typing import TypeVar

from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory

# Each keeps this many, the most urgent.
_CAPACITY = 400
# A lemma with a hypothesis is of use less often.
_HYPOTHESIS_FACTOR = 1.5
T = TypeVar("T")


def smallest_first(
    theory: Theory, notes: Mapping[str, T], extra: Callable[[T], float]
) -> list[str]:
    """`extra` is what a statement's note adds to its size."""
    sizes = dict(zip(notes, map(_size, theory.statements(notes)), strict=True))
    return sorted(notes, key=lambda text: (sizes[text] + extra(notes[text]), text))


def trimmed(
    theory: Theory, notes: Mapping[str, T], extra: Callable[[T], float], settled: Container[str]
) -> dict[str, T]:
    kept = [text for text in smallest_first(theory, notes, extra) if text not in settled]
    return {text: notes[text] for text in kept[:_CAPACITY]}


def _size(statement: Statement) -> float:
    return statement.size * (_HYPOTHESIS_FACTOR if statement.hypotheses else 1)
