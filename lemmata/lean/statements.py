"""The engine's statements as trees: what Lean hands over, and what is handed back to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from lemmata.logic.trees import Tree, is_variable, leaves, text_of, tree_of

TRUE, FALSE, ARROW = "true", "false", "->"


class Claim(msgspec.Struct, frozen=True):
    """For all values of the variables, the hypotheses imply that the two sides are equal."""

    # Each with its sort, which is a name or `(ARROW, input, result)`.
    variables: tuple[tuple[str, Any], ...]
    hypotheses: tuple[Claim, ...]
    left: Any
    right: Any

    def __post_init__(self) -> None:
        # JSON has lists, where trees have tuples.
        for field in ("variables", "left", "right"):
            msgspec.structs.force_setattr(self, field, frozen(getattr(self, field)))

    def __str__(self) -> str:
        inputs = [f"({name} : {sort_text(sort)})" for name, sort in self.variables]
        parts = [*inputs, *map(str, self.hypotheses), text_of(("=", self.left, self.right))]
        return parts[0] if len(parts) == 1 else f"[{' -> '.join(parts)}]"

    def sides(self) -> Iterator[Tree]:
        """The conclusion's first."""
        yield from (self.left, self.right)
        for hypothesis in self.hypotheses:
            yield from hypothesis.sides()

    def symbols(self) -> list[str]:
        found = (leaf for side in self.sides() for leaf in leaves(side) if not is_variable(leaf))
        return list(dict.fromkeys(found))

    def all_variables(self) -> dict[str, Tree]:
        inner = (item for each in self.hypotheses for item in each.all_variables().items())
        return dict((*self.variables, *inner))

    def renamed(self, names: Mapping[str, str]) -> Claim:
        return Claim(
            tuple((names.get(name, name), sort) for name, sort in self.variables),
            tuple(each.renamed(names) for each in self.hypotheses),
            replaced(self.left, names),
            replaced(self.right, names),
        )

    def at(self, values: Mapping[str, Tree]) -> Claim:
        """With terms for some of its variables."""
        return Claim(
            tuple(each for each in self.variables if each[0] not in values),
            tuple(each.at(values) for each in self.hypotheses),
            replaced(self.left, values),
            replaced(self.right, values),
        )

    def in_order_of_occurrence(self) -> Claim:
        """Its variables, but functions first."""
        words = [leaf for side in self.sides() for leaf in leaves(side)]
        words += (name for name, _ in self.variables)
        order = sorted(self.variables, key=lambda it: (isinstance(it[1], str), words.index(it[0])))
        return msgspec.structs.replace(self, variables=tuple(order))

    def with_plain_absurdity(self) -> Claim:
        """To equate a variable that occurs nowhere else is the engine's way to conclude `False`."""
        counts = Counter(leaf for side in self.sides() for leaf in leaves(side))
        if not any(is_variable(it) and counts[str(it)] == 1 for it in (self.left, self.right)):
            return self
        return Claim(self.variables, self.hypotheses, TRUE, FALSE).without_idle_variables()

    def without_idle_variables(self) -> Claim:
        used = {leaf for side in self.sides() for leaf in leaves(side)}
        kept = tuple(each for each in self.variables if each[0] in used)
        return msgspec.structs.replace(self, variables=kept)


def frozen(parts: Any) -> Any:
    return tuple(map(frozen, parts)) if isinstance(parts, list | tuple) else parts


def replaced(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    if isinstance(tree, str):
        return values.get(tree, tree)
    head, *arguments = (replaced(part, values) for part in tree)
    return (head, *arguments) if isinstance(head, str) else (*head, *arguments)


def head_of(tree: Tree) -> str:
    return tree if isinstance(tree, str) else head_of(tree[0])


def arguments_of(tree: Tree) -> tuple[Tree, ...]:
    return () if isinstance(tree, str) else tree[1:]


def subterms(tree: Tree) -> Iterator[Tree]:
    """The outer ones first."""
    yield tree
    for argument in arguments_of(tree):
        yield from subterms(argument)


def sort_text(sort: Tree) -> str:
    parts = []
    while not isinstance(sort, str):
        parts.append(sort_text(sort[1]))
        sort = sort[2]
    return f"[{' -> '.join([*parts, sort])}]" if parts else sort


def function_sort(sorts: list[Tree]) -> Tree:
    """From those of the inputs and, last, that of the result."""
    return sorts[0] if len(sorts) == 1 else (ARROW, sorts[0], function_sort(sorts[1:]))


def claim_of(text: str) -> Claim:
    """Raises `ValueError` unless the engine's statement concludes an equation."""
    return _claim(tree_of(text))


def _claim(tree: Tree) -> Claim:
    *inputs, conclusion = _chain(tree)
    if head_of(conclusion) != "=" or len(conclusion) != 3:
        raise ValueError(f"{text_of(conclusion)} is no equation")
    binders = [each for each in inputs if each[1:2] == (":",)]
    variables = tuple((head_of(each), _sort(each[2])) for each in binders)
    hypotheses = tuple(_claim(each) for each in inputs if each not in binders)
    return Claim(variables, hypotheses, conclusion[1], conclusion[2])


def _sort(tree: Tree) -> Tree:
    return tree if isinstance(tree, str) else function_sort([*map(_sort, _chain(tree))])


def _chain(tree: Tree) -> list[Tree]:
    if isinstance(tree, str) or tree[0] != "[":
        return [tree]
    return [part for part in tree[1:] if part != ARROW]
