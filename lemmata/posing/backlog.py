"""What the sources that keep statements for later have in common."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.posing.resources import Resources

# Each keeps `n_conjectures`, which is its share of a few iterations, and at least this many.
_MIN_CAPACITY = 400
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
    resources: Resources, notes: Mapping[str, T], extra: Callable[[T], float]
) -> dict[str, T]:
    """The most urgent of those that are not settled."""
    ranked = smallest_first(resources.theory, notes, extra)
    kept = [text for text in ranked if text not in resources.settled]
    return {text: notes[text] for text in kept[: max(resources.n_conjectures, _MIN_CAPACITY)]}


def _size(statement: Statement) -> float:
    return statement.size * (_HYPOTHESIS_FACTOR if statement.hypotheses else 1)
