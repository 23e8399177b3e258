"""Whether a statement only rearranges what is known.

The engine rewrites terms as they are written. This rewrites up to associativity and commutativity
(Peterson and Stickel, 1981), and proves nothing: it only decides what is worth a rule.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lemmata.library.algebra import law_of, sums
from lemmata.logic.statement import Statement
from lemmata.logic.trees import Tree, is_variable, leaves, sides, tree_of

Bindings = dict[str, Tree]
# Matching is exponential in the operands of a sum. After so many tries a statement counts as new.
_MAX_WORK = 20_000


class _OutOfWork(Exception):
    pass


class _Rule(NamedTuple):
    left: Tree
    right: Tree
    hypotheses: tuple[Tree, ...]


class Rearranger:
    """A sum is one node with all its operands, in a fixed order."""

    def __init__(self, known: Sequence[Statement]) -> None:
        self._sums, self._work = sums(known), 0
        self._facts: list[tuple[Tree, ...]] = []
        self._steps: list[_Rule] = []
        self._shrinking: list[_Rule] = []
        for statement in known if self._sums else []:
            self.add(statement)

    def add(self, statement: Statement) -> None:
        if not self._sums or not _is_first_order(statement):
            return
        conclusion, *hypotheses = self._parts(statement)
        self._facts.append((conclusion, *hypotheses))
        pair = sides(conclusion)
        for left, right in (pair, pair[::-1]) if pair and pair[0] != pair[1] else ():
            before, after = (Counter(filter(is_variable, leaves(it))) for it in (left, right))
            if not is_variable(left) and set(after) <= set(before):
                self._steps.append(_Rule(left, right, tuple(hypotheses)))
                if after <= before and _size(right) < _size(left):
                    self._shrinking.append(self._steps[-1])

    def gives(self, statement: Statement, for_rewriting: bool = True) -> bool:
        """Whether it is an instance of a known fact, or its sides meet after a step from each."""
        if not self._sums or law_of(statement) or not _is_first_order(statement):
            return False
        conclusion, *given = self._parts(statement)
        if for_rewriting and self._is_mirror_image(statement):
            return False
        self._work = 0
        try:
            for fact, *needed in self._facts:
                if any(self._hold(needed, given, it) for it in self._match(fact, conclusion, {})):
                    return True
            if not (pair := sides(conclusion)):
                return False
            left, right = (self._simplified(side, given) for side in pair)
            return left == right or not self._near(left, given).isdisjoint(self._near(right, given))
        except _OutOfWork:
            return False

    def _is_mirror_image(self, statement: Statement) -> bool:
        """Rewriting needs `0 + a = a` beside `a + 0 = a`, and a side with one sum has few forms."""
        conclusion, variables = tree_of(statement.conclusion), {v.name for v in statement.variables}
        return not statement.hypotheses and any(
            sum(name in self._sums for name in side) == 1 and variables.issubset(side)
            for side in (list(leaves(each)) for each in sides(conclusion) or [conclusion])
        )

    def _parts(self, statement: Statement) -> list[Tree]:
        return [self._flat(tree_of(it), {}) for it in (statement.conclusion, *statement.hypotheses)]

    def _flat(self, tree: Tree, bound: Bindings) -> Tree:
        if isinstance(tree, str):
            return bound.get(tree, tree)
        return self._node(tree[0], [self._flat(part, bound) for part in tree[1:]])

    def _node(self, head: Tree, parts: Sequence[Tree]) -> Tree:
        if head not in self._sums:
            return (head, *parts)
        operands = [each for part in parts for each in _operands(head, part)]
        return operands[0] if len(operands) == 1 else (head, *sorted(operands, key=repr))

    def _near(self, tree: Tree, given: Sequence[Tree]) -> set[Tree]:
        steps = self._rewrites(tree, self._steps, given)
        return {tree, *(self._simplified(each, given) for each in steps)}

    def _simplified(self, tree: Tree, given: Sequence[Tree]) -> Tree:
        while (smaller := next(self._rewrites(tree, self._shrinking, given), None)) is not None:
            tree = smaller
        return tree

    def _rewrites(
        self, tree: Tree, rules: Sequence[_Rule], given: Sequence[Tree]
    ) -> Iterator[Tree]:
        for left, right, needed in rules:
            if isinstance(tree, tuple) and tree[0] in self._sums and left[0] == tree[0]:
                fits = self._match_some(tree[0], left[1:], tree[1:], {})
            else:
                fits = ((bound, ()) for bound in self._match(left, tree, {}))
            for bound, rest in fits:
                if self._hold(needed, given, bound):
                    new = self._flat(right, bound)
                    yield self._node(tree[0], [new, *rest]) if rest else new
        for place in range(1, len(tree)) if isinstance(tree, tuple) else ():
            for new in self._rewrites(tree[place], rules, given):
                yield self._node(tree[0], [*tree[1:place], new, *tree[place + 1 :]])

    def _hold(self, needed: Sequence[Tree], given: Sequence[Tree], bound: Bindings) -> bool:
        if not needed:
            return True
        fits = (more for fact in given for more in self._match(needed[0], fact, bound))
        return any(self._hold(needed[1:], given, more) for more in fits)

    def _match(self, pattern: Tree, tree: Tree, bound: Bindings) -> Iterator[Bindings]:
        if isinstance(pattern, str):
            if is_variable(pattern) and pattern not in bound:
                yield bound | {pattern: tree}
            elif bound.get(pattern, pattern) == tree:
                yield bound
        elif isinstance(tree, tuple) and tree[0] == pattern[0]:
            if tree[0] in self._sums:
                fits = self._match_some(tree[0], pattern[1:], tree[1:], bound)
                yield from (more for more, rest in fits if not rest)
            elif len(tree) == len(pattern):
                for parts in (tree[1:], tree[:0:-1]) if sides(tree) else (tree[1:],):
                    yield from self._match_all(pattern[1:], parts, bound)

    def _match_all(
        self, patterns: Sequence[Tree], trees: Sequence[Tree], bound: Bindings
    ) -> Iterator[Bindings]:
        self._spend()
        if not patterns:
            yield bound
        for more in self._match(patterns[0], trees[0], bound) if patterns else ():
            yield from self._match_all(patterns[1:], trees[1:], more)

    def _match_some(
        self, head: Tree, patterns: Sequence[Tree], operands: Sequence[Tree], bound: Bindings
    ) -> Iterator[tuple[Bindings, Sequence[Tree]]]:
        """Each way to give the patterns operands of their own, with those that are left over."""
        if not patterns:
            yield bound, operands
            return
        first, *later = sorted(patterns, key=is_variable)
        most = len(operands) - len(later)
        for count in range(1, 1 + (most if is_variable(first) else min(most, 1))):
            for places in itertools.combinations(range(len(operands)), count):
                self._spend()
                taken = [operands[place] for place in places]
                rest = [each for place, each in enumerate(operands) if place not in places]
                for more in self._match(first, (head, *taken) if count > 1 else taken[0], bound):
                    yield from self._match_some(head, later, rest, more)

    def _spend(self) -> None:
        self._work += 1
        if self._work > _MAX_WORK:
            raise _OutOfWork


def _operands(head: Tree, tree: Tree) -> Sequence[Tree]:
    return tree[1:] if isinstance(tree, tuple) and tree[0] == head else [tree]


def _size(tree: Tree) -> int:
    return 1 if isinstance(tree, str) else len(tree) - 1 + sum(map(_size, tree[1:]))


def _is_first_order(statement: Statement) -> bool:
    """Trees have no types and no binders, so a variable must stand under a name of the theory."""
    parts = (statement.conclusion, *statement.hypotheses)
    has_binder = any("[" in part or " : " in part or "('" in part for part in parts)
    tree = tree_of(statement.conclusion)
    return not has_binder and not all(map(is_variable, sides(tree) or [tree]))
