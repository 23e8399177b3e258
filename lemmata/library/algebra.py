"""The laws that give an operation or a relation its character, known by their shapes."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory, declarations
from lemmata.logic.trees import Tree, is_variable, sides, text_of, tree_of

ASSOCIATIVE, COMMUTATIVE = "associative", "commutative"
# The conclusion, and then the hypotheses. A capital stands for one of the theory's names.
_SHAPES = [
    (ASSOCIATIVE, "(= (F (F a b) c) (F a (F b c)))"),
    (COMMUTATIVE, "(= (F a b) (F b a))"),
    ("left commutative", "(= (F a (F b c)) (F b (F a c)))"),
    ("left distributive", "(= (F a (G b c)) (G (F a b) (F a c)))"),
    ("right distributive", "(= (F (G a b) c) (G (F a c) (F b c)))"),
    ("transitive", "(R a c)", "(R a b)", "(R b c)"),
    ("transitive", "(= (R a c) T)", "(= (R a b) T)", "(= (R b c) T)"),
    ("antisymmetric", "(= a b)", "(R a b)", "(R b a)"),
    ("antisymmetric", "(= a b)", "(= (R a b) T)", "(= (R b a) T)"),
]
_PATTERNS = [(kind, tuple(map(tree_of, parts))) for kind, *parts in _SHAPES]
_MAX_SIZE = 20
_RELATION = re.compile(r"\[(\S+) -> \1 -> (?!\1\])(\S+)\]")


class Law(NamedTuple):
    """Two statements of one law differ at most in the order of their sides and hypotheses."""

    kind: str
    names: tuple[str, ...]


@lru_cache(maxsize=4096)
def law_of(statement: Statement) -> Law | None:
    if statement.size > _MAX_SIZE or len(statement.hypotheses) not in (0, 2):
        return None
    # A connective such as `and` has the shape of a transitive relation, and is none.
    if any(variable.type == "prop" for variable in statement.variables):
        return None
    for parts in _readings(statement):
        for kind, pattern in _PATTERNS:
            bound: dict[str, Tree] = {}
            if _fits(pattern, parts, bound) and len(set(bound.values())) == len(bound):
                return Law(kind, tuple(str(bound[key]) for key in sorted(bound) if key.isupper()))
    return None


def axioms_of(theory: Theory) -> list[Statement]:
    """Its premises, but for those that a statement cannot say."""
    premises, axioms = set(theory.premises), []
    for name, text in declarations(theory):
        if name in premises:
            with contextlib.suppress(InputError):
                axioms.append(theory.statement(text))
    return axioms


def sums(statements: Sequence[Statement]) -> frozenset[str]:
    """The operations that the statements make both associative and commutative."""
    laws = set(filter(None, map(law_of, statements)))
    associative = (law.names for law in laws if law.kind == ASSOCIATIVE)
    return frozenset(names[0] for names in associative if Law(COMMUTATIVE, names) in laws)


def order_laws(theory: Theory) -> list[str]:
    """Transitivity and antisymmetry, true or not, of each relation and each test on one sort."""
    declared = declarations(theory)
    laws = []
    for name, kind in declared:
        if relation := _RELATION.fullmatch(kind):
            values = [value for value, sort in declared if sort == relation[2]]
            tests = [(f"(= ({name} ", f") {value})") for value in values if len(values) == 2]
            for start, end in [(f"({name} ", ")")] if relation[2] == "prop" else tests:
                ab, bc, ac, ba = (f"{start}'{x} '{y}{end}" for x, y in ("ab", "bc", "ac", "ba"))
                laws += [f"[{ab} -> {bc} -> {ac}]", f"[{ab} -> {ba} -> (= 'a 'b)]"]
    stated = []
    for law in laws:
        # The theory may have no `=` on the sort.
        with contextlib.suppress(InputError):
            stated.append(theory.canonical(law))
    return stated


def turned(theory: Theory, statement: Statement) -> str:
    """With the sides of its conclusion exchanged, if that is an equation."""
    before, _, after = statement.text.rpartition(statement.conclusion)
    return theory.canonical(before + text_of(_either_way(statement.conclusion)[-1]) + after)


def _readings(statement: Statement) -> Iterator[tuple[Tree, ...]]:
    conclusion, *hypotheses = map(_either_way, (statement.conclusion, *statement.hypotheses))
    for order in itertools.permutations(hypotheses):
        yield from itertools.product(conclusion, *order)


def _either_way(text: str) -> list[Tree]:
    tree = tree_of(text)
    return [tree, ("=", *pair[::-1])] if (pair := sides(tree)) else [tree]


def _fits(pattern: Tree, tree: Tree, bound: dict[str, Tree]) -> bool:
    if isinstance(pattern, tuple):
        is_alike = isinstance(tree, tuple) and len(tree) == len(pattern)
        return is_alike and all(_fits(*pair, bound) for pair in zip(pattern, tree, strict=True))
    if pattern == "=" or tree == "=" or not isinstance(tree, str):
        return pattern == tree
    return is_variable(tree) == pattern.islower() and bound.setdefault(pattern, tree) == tree
