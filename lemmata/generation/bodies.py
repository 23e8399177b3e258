"""Random well-typed terms for the right sides of equations."""

import contextlib
import random
from collections.abc import Sequence
from typing import NamedTuple

from lemmata.generation.program import SAME, Program, Symbol
from lemmata.generation.terms import Term, size, subterms

_TRIES = 12


class Typed(NamedTuple):
    term: Term
    sort: str


def random_body(
    program: Program,
    sort: str,
    wanted: Sequence[Typed],
    spare: Sequence[Typed],
    draw: random.Random,
) -> Term:
    """The best of a few. It should use each of `wanted` once, and be small.

    Raises `IndexError` if it finds none.
    """
    symbols = program.symbols()

    def grown(sort: str, depth: int, unused: list[Typed]) -> Term:
        leaves = [each for each in unused if each.sort == sort]
        makers = [each for each in symbols if each.result == sort and each.inputs]
        if (
            makers
            and depth > 0
            and draw.random() < (0.75 if len(unused) > len(leaves[:1]) else 0.3)
        ):
            maker = draw.choices(makers, [1 + 3 * _takes(each, unused) for each in makers])[0]
            return (maker.name, *(grown(each, depth - 1, unused) for each in maker.inputs))
        if leaves:
            unused.remove(leaf := draw.choice(leaves))
            return leaf.term
        others = [each.term for each in spare if each.sort == sort]
        ends = [each for each in program.datatypes.get(sort, []) if sort not in each.inputs]
        constants: list[Term] = [(each.name,) for each in ends if not each.inputs]
        if others or constants:
            return draw.choice(others * 3 + constants)
        return (ends[0].name, *(grown(each, 0, unused) for each in ends[0].inputs))

    def flaws(body: Term) -> float:
        parts = list(subterms(body))
        unused = sum(each.term not in parts for each in wanted)
        return unused + 2 * any(map(is_idle_test, parts)) + 0.1 * size(body) * draw.random()

    bodies = []
    for _ in range(_TRIES):
        # No term stands for an item, so a try fails where it needs one and has none.
        with contextlib.suppress(IndexError):
            bodies.append(grown(sort, draw.randint(1, 3), list(wanted)))
    return sorted(bodies, key=flaws)[0]


def is_idle_test(term: Term) -> bool:
    return term[0] == SAME and term[1] == term[2]


def _takes(symbol: Symbol, unused: Sequence[Typed]) -> int:
    sorts = [each.sort for each in unused]
    return sum(min(symbol.inputs.count(sort), sorts.count(sort)) for sort in set(symbol.inputs))
