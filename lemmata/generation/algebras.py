"""Random algebras: some small laws that hold in random finite tables, which are thus a model."""

import random
from collections.abc import Iterable

from lemmata.generation.independence import axioms
from lemmata.generation.relations import RELATION, relation_laws
from lemmata.generation.tables import VARIABLES, Algebra, arity, random_tables
from lemmata.generation.terms import EQUALITY, Clause, arrow, size, substituted, subterms, variables

_SORT = "elem"
_MAX_TERM_SIZE = 7
_RELATED_SHARE = 0.4
# The others are left out, so that the tables are not the only model, and theorems are not all easy.
_KEPT_SHARE = 0.85


def random_algebra(draw: random.Random) -> str:
    while True:
        algebra = random_tables(draw)
        lines = [EQUALITY, f"{_SORT} : type."]
        for name, table in algebra.tables.items():
            lines.append(f"{name} : {arrow(*[_SORT] * (arity(table) + 1))}.")
        laws = _ranked(_equations(algebra), draw)
        chosen = axioms(lines, _SORT, laws, draw.randint(2, 4) + len(algebra.tables))
        if len(chosen) >= 3 and all(name in "".join(chosen) for name in algebra.tables):
            break
    if draw.random() < _RELATED_SHARE:
        lines.append(f"{RELATION} : {arrow(_SORT, _SORT, 'prop')}.")
        laws = _ranked(relation_laws(algebra, draw), draw)
        chosen = axioms(lines, _SORT, laws, draw.randint(3, 6), chosen)
    return "\n".join(lines + chosen)


def _equations(algebra: Algebra) -> list[Clause]:
    terms = algebra.terms(_MAX_TERM_SIZE)
    return [(("=", term, first),) for term, _, first in terms if term != first]


def _ranked(laws: Iterable[Clause], draw: random.Random) -> list[Clause]:
    """One of each set of laws that differ in the names of their variables. Small ones come first,
    and those whose variables recur once, as they do in the laws that have a name."""

    def rank(law: Clause) -> float:
        found = [part for atom in law for part in subterms(atom)]
        twice = sum(found.count(name) > 1 for name in variables(*law))
        return sum(map(size, law)) - 3 * twice + 4 * draw.random()

    distinct = dict.fromkeys(map(_renamed, laws))
    return [law for law in sorted(distinct, key=rank) if draw.random() < _KEPT_SHARE]


def _renamed(law: Clause) -> Clause:
    names = dict(zip(variables(*law), VARIABLES, strict=False))
    return tuple(substituted(atom, names) for atom in law)
