"""A program under construction: its datatypes and functions, their values, and their text."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmata.generation.terms import Term, arrow, match, text

BOOL, TRUE, FALSE = "bool", ("true",), ("false",)
# A sort of which nothing is known, as a type parameter is, and the test for equality on it.
ITEM, SAME = "item", "same"
_ITEMS = 3
# In calls, for one evaluation. Functions that need more on small values make hopeless theories.
_FUEL = 400


class TooCostly(Exception):
    """An evaluation ran out of fuel."""


class Symbol(NamedTuple):
    name: str
    inputs: tuple[str, ...]
    result: str


class Branch(NamedTuple):
    patterns: tuple[Term, ...]
    value: Term
    # A test, and what it must give.
    guard: tuple[Term, Term] | None = None


@dataclass
class Program:
    # The constructors of each datatype.
    datatypes: dict[str, list[Symbol]] = field(default_factory=dict)
    functions: dict[Symbol, list[Branch]] = field(default_factory=dict)
    has_items: bool = False
    _branches: dict[Term, list[Branch]] = field(default_factory=dict)
    _fuel: int = 0

    def define(self, function: Symbol, branches: list[Branch]) -> None:
        self.functions[function] = self._branches[function.name] = branches

    def forget(self, function: Symbol) -> None:
        del self.functions[function], self._branches[function.name]

    def symbols(self) -> list[Symbol]:
        return [*(each for made in self.datatypes.values() for each in made), *self.callables()]

    def callables(self) -> list[Symbol]:
        return [*[Symbol(SAME, (ITEM, ITEM), BOOL)] * self.has_items, *self.functions]

    def sorts(self) -> list[str]:
        return [*[ITEM] * self.has_items, *self.datatypes]

    def is_recursive(self, sort: str) -> bool:
        return any(sort in constructor.inputs for constructor in self.datatypes[sort])

    def random_value(self, sort: str, room: int, draw: random.Random) -> Term:
        if sort == ITEM:
            return (f"{ITEM}{draw.randrange(_ITEMS)}",)
        choices = self.datatypes[sort]
        growing = [each for each in choices if sort in each.inputs]
        ending = [each for each in choices if each not in growing]
        made = draw.choice(growing if growing and room > 0 else ending)
        share = (room - 1) // max(made.inputs.count(sort), 1)
        rooms = (share if each == sort else draw.randrange(3) for each in made.inputs)
        return (made.name, *map(self.random_value, made.inputs, rooms, [draw] * len(made.inputs)))

    def value(self, term: Term, bound: Mapping[str, Term] | None = None) -> Term:
        self._fuel = _FUEL
        return self._value(term, bound or {})

    def _value(self, term: Term, bound: Mapping[str, Term]) -> Term:
        if isinstance(term, str):
            return bound[term]
        arguments = [self._value(part, bound) for part in term[1:]]
        self._fuel -= 1
        if self._fuel < 0:
            raise TooCostly
        if term[0] == SAME:
            return TRUE if arguments[0] == arguments[1] else FALSE
        for patterns, value, guard in self._branches.get(term[0], ()):
            own: dict[str, Term] = {}
            fits = all(match(*pair, own) for pair in zip(patterns, arguments, strict=True))
            if fits and (guard is None or self._value(guard[0], own) == guard[1]):
                return self._value(value, own)
        return (term[0], *arguments)

    def text(self) -> str:
        lines = [
            f"data {sort} {{ {' '.join(' '.join([it.name, *it.inputs]) + '.' for it in made)} }}"
            for sort, made in self.datatypes.items()
        ]
        if self.has_items:
            test = f"({SAME} 'x 'y) = true iff (= 'x 'y)."
            lines.insert(0, f"{ITEM} : type.")
            lines.append(f"function {SAME} : {arrow(ITEM, ITEM, BOOL)} {{ {test} }}")
        for function, branches in self.functions.items():
            lines += _function_lines(function, branches)
        return "\n".join(lines)


def _function_lines(function: Symbol, branches: Sequence[Branch]) -> list[str]:
    lines = [f"function {function.name} : {arrow(*function.inputs, function.result)} {{"]
    for patterns, value, guard in branches:
        condition = "" if guard is None else f" if {text(guard[0])} = {text(guard[1])}"
        lines.append(f"    {text((function.name, *patterns))} = {text(value)}{condition}.")
    return [*lines, "}"]
