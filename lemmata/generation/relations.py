"""A random relation on a finite algebra, and some small Horn clauses that hold of it."""

import itertools
import random
from collections.abc import Mapping, Sequence

from lemmata.generation.terms import Term, match, size, variables

RELATION, VARIABLES = "rel", ("'a", "'b", "'c")
_ATTEMPTS = 3000
Tables = dict[str, dict[tuple[int, ...], int]]
# Its premises, and then its conclusion.
Clause = tuple[Term, ...]


def relation_laws(tables: Tables, order: int, draw: random.Random) -> list[Clause]:
    """Each needs all its premises, and none is an instance of another."""
    pairs = list(itertools.product(range(order), repeat=2))
    related = draw.sample(pairs, draw.randint(2, len(pairs) - 1))
    meanings = tables | {
        RELATION: {pair: int(pair in related) for pair in pairs},
        "=": {pair: int(pair[0] == pair[1]) for pair in pairs},
    }
    rows = itertools.product(range(order), repeat=len(VARIABLES))
    points = [dict(zip(VARIABLES, row, strict=True)) for row in rows]
    truths: dict[Term, set[int]] = {}

    def where(atoms: Sequence[Term]) -> set[int]:
        for atom in set(atoms) - set(truths):
            truths[atom] = {n for n, at in enumerate(points) if _value(atom, meanings, at)}
        return set(range(len(points))).intersection(*(truths[atom] for atom in atoms))

    def is_law(clause: Clause) -> bool:
        *premises, conclusion = clause
        fewer = itertools.combinations(premises, len(premises) - 1) if premises else ()
        return (
            conclusion not in premises
            and any(atom[0] == RELATION for atom in clause)
            and set() < where(premises) <= where([conclusion])
            and not any(where(rest) <= where([conclusion]) for rest in fewer)
        )

    tried = (
        tuple(_atom(tables, draw) for _ in range(draw.randint(1, 3))) for _ in range(_ATTEMPTS)
    )
    laws = sorted(filter(is_law, tried), key=lambda clause: _rank(clause, draw))
    chosen, wanted = list[Clause](), draw.randint(3, 6)
    for law in laws:
        if len(chosen) < wanted and not any(_gives(each, law) for each in chosen):
            chosen.append(law)
    return chosen


def _atom(tables: Tables, draw: random.Random) -> Term:
    def side() -> Term:
        if draw.random() < 0.65:
            return draw.choice(VARIABLES)
        name = draw.choice(list(tables))
        return (name, *draw.choices(VARIABLES, k=len(next(iter(tables[name])))))

    left, right = side(), side()
    return ("=" if left != right and draw.random() < 0.15 else RELATION, left, right)


def _value(term: Term, meanings: Tables, point: Mapping[str, int]) -> int:
    if isinstance(term, str):
        return point[term]
    return meanings[str(term[0])][tuple(_value(part, meanings, point) for part in term[1:])]


def _rank(clause: Clause, draw: random.Random) -> float:
    """Small and general ones are likelier."""
    return sum(map(size, clause)) - 3 * len(variables(*clause)) + 6 * draw.random()


def _gives(general: Clause, special: Clause) -> bool:
    orders = itertools.permutations(special[:-1], len(general) - 1)
    return any(match(("", *general), ("", *premises, special[-1]), {}) for premises in orders)
