"""The parts of a statement as trees, for judging its shape."""

import re
from collections.abc import Iterator
from typing import TypeAlias

# A name, or an application with its head first. An implication has the head `[`.
Tree: TypeAlias = "str | tuple[Tree, ...]"
_TOKEN = re.compile(r"[()\[\]]|[^\s()\[\]]+")


def tree_of(text: str) -> Tree:
    """`text` is in canonical form."""
    stack: list[list[Tree]] = [[]]
    for token in _TOKEN.findall(text):
        if token in "([":
            stack.append(["["] if token == "[" else [])
        elif token in ")]":
            closed = tuple(stack.pop())
            stack[-1].append(closed)
        else:
            stack[-1].append(token)
    return stack[0][0]


def text_of(tree: Tree) -> str:
    if isinstance(tree, str):
        return tree
    words = " ".join(map(text_of, tree))
    return f"[{words[2:]}]" if tree[0] == "[" else f"({words})"


def leaves(tree: Tree) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    else:
        for part in tree:
            yield from leaves(part)


def is_variable(tree: Tree) -> bool:
    return isinstance(tree, str) and tree.startswith("'")


def sides(tree: Tree) -> tuple[Tree, Tree] | None:
    """Those of an equation."""
    is_equation = isinstance(tree, tuple) and len(tree) == 3 and tree[0] == "="
    return (tree[1], tree[2]) if is_equation else None
