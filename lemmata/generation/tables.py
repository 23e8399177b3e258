"""Random finite algebras, and the values of small terms in them."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lemmata.generation.terms import Term

VARIABLES = ("'a", "'b", "'c")
Table = dict[tuple[int, ...], int]
# A term's value at each assignment of the variables.
Row = tuple[int, ...]
_DRAWS = 20_000


@dataclass
class Algebra:
    order: int
    tables: dict[str, Table]

    def terms(self, max_size: int) -> Iterator[tuple[Term, Row, Term]]:
        """By size, each with the first that has its values. Only such first terms are built on."""
        points = list(itertools.product(range(self.order), repeat=len(VARIABLES)))
        rows: dict[Term, Row] = dict(zip(VARIABLES, zip(*points, strict=True), strict=True))
        first, by_size = {row: term for term, row in rows.items()}, {1: list(rows)}
        yield from ((term, row, term) for term, row in list(rows.items()))
        for total, (name, table) in itertools.product(range(1, max_size + 1), self.tables.items()):
            for parts in _arguments(by_size, arity(table), total - 1):
                columns = zip(*map(rows.__getitem__, parts), strict=True)
                row = tuple(map(table.__getitem__, columns if parts else [()] * len(points)))
                if first.setdefault(row, term := (name, *parts)) == term:
                    rows[term] = row
                    by_size.setdefault(total, []).append(term)
                yield term, row, first[row]


def arity(table: Table) -> int:
    return len(next(iter(table)))


def _arguments(by_size: dict[int, list[Term]], count: int, total: int) -> list[tuple[Term, ...]]:
    splits = (it for it in itertools.product(by_size, repeat=count) if sum(it) == total)
    return [parts for sizes in splits for parts in itertools.product(*(by_size[n] for n in sizes))]


def random_tables(draw: random.Random) -> Algebra:
    """Random tables have few laws, so most are drawn again until they have one."""
    arities = [2, *draw.choices([2, 1], [3, 2], k=draw.choice([0, 1, 1, 2]))]
    algebra = Algebra(draw.choice([2, 3, 3, 3]), {})
    for count in [*sorted(arities, reverse=True), *[0] * draw.choice([0, 1, 1, 2])]:
        inputs = list(itertools.product(range(algebra.order), repeat=count))
        is_lawful = _demand(algebra, count, draw)
        for _ in range(_DRAWS):
            table = {each: draw.randrange(algebra.order) for each in inputs}
            if is_lawful(table) and _is_new(table, algebra):
                algebra.tables[f"o{len(algebra.tables)}"] = table
                break
    return algebra


def _demand(algebra: Algebra, count: int, draw: random.Random) -> Callable[[Table], bool]:
    """Perhaps that it is associative, and perhaps that it distributes over the first operation."""
    triples = list(itertools.product(range(algebra.order), repeat=3))
    is_associative, is_related = draw.random() < 0.75, draw.random() < 0.6
    first = next(iter(algebra.tables.values()), None)

    def associates(own: Table) -> bool:
        return all(own[own[a, b], c] == own[a, own[b, c]] for a, b, c in triples)

    def distributes(own: Table, over: Table) -> bool:
        fixed = (((a,)[: count - 1], b, c) for a, b, c in triples)
        return all(own[*a, over[b, c]] == over[own[*a, b], own[*a, c]] for a, b, c in fixed)

    def holds(table: Table) -> bool:
        return (count < 2 or not is_associative or associates(table)) and (
            not count or first is None or not is_related or distributes(table, first)
        )

    return holds


def _is_new(table: Table, algebra: Algebra) -> bool:
    """It depends on each argument, and is neither the identity nor another operation."""
    identity = {(each,): each for each in range(algebra.order)}
    return table not in [identity, *algebra.tables.values()] and all(
        any(table[each] != table[(*each[:place], 0, *each[place + 1 :])] for each in table)
        for place in range(arity(table))
    )
