"""A random relation on a finite algebra, and the small Horn clauses that hold of it."""

import itertools
import random
from collections.abc import Iterator

from lemmata.generation.tables import Algebra
from lemmata.generation.terms import Clause, Term, size

RELATION = "rel"
_MAX_TERM_SIZE = 3
_TRANSITIVE_SHARE = 0.7
# Of the atoms that are premises together with another.
_MAX_SMALL_SIZE = 3


def relation_laws(algebra: Algebra, draw: random.Random) -> Iterator[Clause]:
    """Each needs all its premises, and they can hold."""
    related = _relation(algebra.order, draw)
    terms = [(term, row) for term, row, first in algebra.terms(_MAX_TERM_SIZE) if term == first]
    # Each atom, with a bit for each assignment of the variables under which it holds.
    truths = dict[Term, int]()
    for (left, lefts), (right, rights) in itertools.product(terms, repeat=2):
        pairs = list(zip(lefts, rights, strict=True))
        truths[RELATION, left, right] = sum((it in related) << n for n, it in enumerate(pairs))
        if left != right and isinstance(right, str):
            truths["=", left, right] = sum((a == b) << n for n, (a, b) in enumerate(pairs))
    always = (1 << len(terms[0][1])) - 1
    yield from ((atom,) for atom, bits in truths.items() if bits == always)
    possible = {atom: bits for atom, bits in truths.items() if 0 < bits < always}
    small = [it for it in possible if it[0] == RELATION and size(it) <= _MAX_SMALL_SIZE]
    for premise, conclusion in itertools.permutations(possible, 2):
        is_substitution = premise[0] == "=" and size(premise) <= _MAX_SMALL_SIZE
        is_related = RELATION in (premise[0], conclusion[0]) and not is_substitution
        if is_related and not possible[premise] & ~possible[conclusion]:
            yield premise, conclusion
    for one, other in itertools.combinations(small, 2):
        both = possible[one] & possible[other]
        for conclusion, bits in possible.items():
            if both and not both & ~bits and possible[one] & ~bits and possible[other] & ~bits:
                yield one, other, conclusion


def _relation(order: int, draw: random.Random) -> set[tuple[int, ...]]:
    pairs = list(itertools.product(range(order), repeat=2))
    wants_law = draw.random() < _TRANSITIVE_SHARE
    while True:
        related = set(draw.sample(pairs, draw.randint(order + 1, len(pairs) - 1)))
        chains = ((a, d) for a, b in related for c, d in related if b == c)
        if not wants_law or related.issuperset(chains):
            return related
