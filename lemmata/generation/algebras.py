"""Random algebras: some small laws that hold in random finite tables, which are thus a model."""

import itertools
import random
from collections.abc import Iterator, Sequence

from lemmata.generation.relations import RELATION, VARIABLES, Tables, relation_laws
from lemmata.generation.terms import EQUALITY, Term, arrow, match, size, subterms, text, variables

_SORT = "elem"
_MAX_TERM_SIZE = 6
_RELATED_SHARE = 0.4
Law = tuple[Term, Term]


def random_algebra(draw: random.Random) -> str:
    while True:
        arities = [2, *draw.choices([0, 1, 2], [3, 3, 2], k=draw.randint(1, 3))]
        symbols = {f"o{place}": arity for place, arity in enumerate(sorted(arities))}
        order = draw.choice([2, 2, 3])
        tables = {name: _table(arity, order, draw) for name, arity in symbols.items()}
        if _repeats(tables, order):
            continue
        laws = _some_laws(_equations(symbols, tables, order), draw)
        used = {part[0] for law in laws for side in law for part in subterms(side)}
        if len(laws) >= 3 and used.issuperset(symbols):
            break
    lines = [EQUALITY, f"{_SORT} : type."]
    lines += [f"{name} : {arrow(*[_SORT] * (arity + 1))}." for name, arity in symbols.items()]
    clauses: list[Sequence[Term]] = [[("=", *law)] for law in laws]
    if draw.random() < _RELATED_SHARE:
        lines.append(f"{RELATION} : {arrow(_SORT, _SORT, 'prop')}.")
        clauses += relation_laws(tables, order, draw)
    for place, clause in enumerate(clauses):
        binders = [f"({name} : {_SORT})" for name in variables(*clause)]
        lines.append(f"law{place} : {arrow(*binders, *map(text, clause))}.")
    return "\n".join(lines)


def _table(arity: int, order: int, draw: random.Random) -> dict[tuple[int, ...], int]:
    """It depends on each argument. Random tables of three elements have few laws, so half of the
    binary ones are drawn again until they are associative."""
    inputs, wants_law = list(itertools.product(range(order), repeat=arity)), draw.random() < 0.5
    while True:
        table = {each: draw.randrange(order) for each in inputs}
        is_essential = all(
            any(table[each] != table[(*each[:place], 0, *each[place + 1 :])] for each in inputs)
            for place in range(arity)
        )
        if is_essential and (arity < 2 or not wants_law or _is_associative(table, order)):
            return table


def _repeats(tables: Tables, order: int) -> bool:
    """Whether an operation is another one, or the identity."""
    known = [{(each,): each for each in range(order)}, *tables.values()]
    return any(table in known[:place] for place, table in enumerate(known))


def _is_associative(table: dict[tuple[int, ...], int], order: int) -> bool:
    triples = itertools.product(range(order), repeat=3)
    return all(table[table[a, b], c] == table[a, table[b, c]] for a, b, c in triples)


def _equations(symbols: dict[str, int], tables: Tables, order: int) -> Iterator[Law]:
    """Each term with the first that has its values. Only such first terms are built on."""
    points = list(itertools.product(range(order), repeat=len(VARIABLES)))
    values: dict[Term, tuple[int, ...]] = dict(
        zip(VARIABLES, zip(*points, strict=True), strict=True)
    )
    first = {row: term for term, row in values.items()}
    by_size: dict[int, list[Term]] = {1: list(VARIABLES)}
    for total, (name, arity) in itertools.product(range(1, _MAX_TERM_SIZE + 2), symbols.items()):
        for sizes in itertools.product(range(1, total), repeat=arity):
            for parts in itertools.product(*(by_size.get(each, []) for each in sizes)):
                if 1 + sum(sizes) != total:
                    break
                columns = (
                    zip(*(values[part] for part in parts), strict=True)
                    if parts
                    else [()] * len(points)
                )
                term, row = (name, *parts), tuple(tables[name][each] for each in columns)
                if first.setdefault(row, term) == term:
                    values[term] = row
                    by_size.setdefault(total, []).append(term)
                else:
                    yield term, first[row]


def _some_laws(equations: Iterator[Law], draw: random.Random) -> list[Law]:
    """Small and general ones are likelier. None is an instance of another."""

    def rank(law: Law) -> float:
        return size(law[0]) + size(law[1]) - 2.5 * len(variables(*law)) + 6 * draw.random()

    chosen, wanted = list[Law](), draw.randint(3, 7)
    for law in sorted((each for each in equations if variables(*each)), key=rank):
        if not any(_gives(each, law) or _gives(law, each) for each in chosen):
            chosen.append(law)
        if len(chosen) == wanted:
            break
    return chosen


def _gives(general: Law, special: Sequence[Term]) -> bool:
    return any(match(("=", *general), ("=", *each), {}) for each in (special, special[::-1]))
