"""A statement, with the parts by which it is judged."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Variable(NamedTuple):
    name: str
    type: str

    def __str__(self) -> str:
        return f"({self.name} : {self.type})"


@dataclass(frozen=True)
class Statement:
    """A checked proposition, from `Theory.statement`. Those equal up to renaming are equal.

    Its parts are written as they stand in its text.
    """

    text: str
    # Its symbols, variables and implications. Quantifiers and the types of variables are free.
    size: int = field(compare=False, repr=False)
    # What stands before the conclusion.
    variables: tuple[Variable, ...] = field(compare=False, repr=False)
    hypotheses: tuple[str, ...] = field(compare=False, repr=False)
    conclusion: str = field(compare=False, repr=False)
    # The theory's names that `size` counts.
    symbols: frozenset[str] = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text
