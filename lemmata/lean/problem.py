"""What Lean tells of a goal. `Front/Problem.lean` of the server writes it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal

import msgspec

from lemmata.lean.statements import Claim, frozen, function_sort
from lemmata.logic.trees import Tree, leaves


class Sort(msgspec.Struct):
    name: str
    # None if it is opaque.
    constructors: list[str] | None
    # The Lean constant that it applies; empty for a type variable.
    head: str
    is_core: bool


class Test(msgspec.Struct):
    """At these arguments a symbol has this value just if the statement holds."""

    arguments: list[str]
    value: bool
    statement: Claim


class Symbol(msgspec.Struct):
    name: str
    kind: Literal["constructor", "constant", "lifted", "method", "same", "opaque", "builtIn"]
    # Those of its inputs, and then that of its result.
    sorts: list[Any]
    # By which the names of lemmas speak of it.
    word: str
    # Patterns and a value, which may have cases. See `branches`.
    equations: list[tuple[list[Any], Any]]
    test: Test | None
    # How a proof names it, if it is a constructor or can be unfolded.
    constant: str | None
    # The lemmas that its equations come from, unless they are those of its definition.
    laws: list[str]
    is_core: bool
    is_recursive: bool
    is_predicate: bool

    def __post_init__(self) -> None:
        self.sorts = [*map(frozen, self.sorts)]

    def mentions(self) -> list[str]:
        """The names in its definition, with those of variables."""
        return [*_names(self.equations), *(self.test.statement.symbols() if self.test else [])]


class Known(msgspec.Struct):
    """A theorem that Lean has, at some of the problem's sorts."""

    name: str
    statement: Claim
    is_users: bool


class Hints(msgspec.Struct, frozen=True):
    """For Lean's automation, whatever the engine can read of the goal."""

    definitions: tuple[str, ...] = ()
    reducible: tuple[str, ...] = ()
    predicates: tuple[str, ...] = ()
    theorems: tuple[str, ...] = ()
    # Tactics to begin with: on the members of indexed families, for equal functions, and others.
    derivations: tuple[str, ...] = ()
    pointwise: tuple[str, ...] = ()
    others: tuple[str, ...] = ()


class Problem(msgspec.Struct, dict=True):
    sorts: list[Sort]
    symbols: list[Symbol]
    goals: list[tuple[str, Claim]]
    known: list[Known]
    # The constructs that are opaque or left out.
    notes: list[str]
    # The theorems that `simp` and `grind` would use unasked, though they rest on `sorry`.
    unproved_simp: list[str]
    unproved_grind: list[str]
    # The names that a proof must introduce first, each after the tactic for that.
    introduced: list[tuple[str, str]] = []
    # The Lean name of each variable that has one.
    written: list[tuple[str, str]] = []
    hints: Hints = Hints()

    @cached_property
    def symbol(self) -> dict[str, Symbol]:
        return {each.name: each for each in self.symbols}

    @cached_property
    def sort(self) -> dict[str, Sort]:
        return {each.name: each for each in self.sorts}

    def is_of(self, sort: Tree, head: str) -> bool:
        """Whether it applies that Lean type."""
        return sort in self.sort and self.sort[str(sort)].head == head

    def is_updated(self, sort: Tree) -> bool:
        """Whether some function makes one of this sort from another, as of a program's state."""
        return any(
            sort in each.sorts[:place] and function_sort(each.sorts[place:]) == sort
            for each in self.symbols
            for place in range(len(each.sorts))
        )

    def fields_of(self, sort: str) -> list[str]:
        """The sorts in the fields of its constructors."""
        made = self.sort[sort].constructors if sort in self.sort else None
        inputs = (each for name in made or [] for each in self.symbol[name].sorts[:-1])
        return [leaf for each in inputs for leaf in leaves(each)]

    def sorts_within(self, sort: str) -> list[str]:
        """Those of its fields, of their fields, and so on."""
        found = list(dict.fromkeys(self.fields_of(sort)))
        for each in found:
            found += dict.fromkeys(it for it in self.fields_of(each) if it not in found)
        return found

    def reached(self, names: Iterable[str]) -> list[Symbol]:
        """The symbols among `names`, and then all that they are defined by."""
        found: dict[str, Symbol] = {}
        waiting = list(names)
        for name in waiting:
            if name in self.symbol and name not in found:
                found[name] = self.symbol[name]
                waiting += found[name].mentions()
        return list(found.values())


def _names(parts: Any) -> Iterator[str]:
    if isinstance(parts, str):
        yield parts
    else:
        for part in parts.values() if isinstance(parts, dict) else parts:
            yield from _names(part)
