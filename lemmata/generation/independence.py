"""Choosing axioms among laws, so that none follows readily from those before it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from lemmata._peano import Engine
from lemmata.generation.terms import Clause, arrow, text, variables
from lemmata.logic.theory import Theory
from lemmata.prover.saturation import Saturation

# So many laws are looked at, so many at a time, and with so much work for each look.
_LAWS, _AT_A_TIME, _WORK = 150, 6, 10_000


def axioms(
    declarations: Sequence[str],
    sort: str,
    laws: Iterable[Clause],
    count: int,
    given: Sequence[str] = (),
) -> list[str]:
    """The lines `given`, and at most `count` more for the first `laws` that say something new."""
    lines = list(given)
    waiting = [_statement(law, sort) for law in islice(laws, _LAWS)]
    while waiting and len(lines) < len(given) + count:
        theory = Theory(sort, Engine.from_source(sort, "\n".join([*declarations, *lines]), None))
        batch = [theory.canonical(each) for each in waiting[:_AT_A_TIME]]
        proved = {each.proof.statement for each in Saturation(theory, batch, "l").advance(_WORK)}
        new = [each for each in batch if each not in proved]
        lines += [f"law{len(lines)} : {each}." for each in new[:1]]
        waiting = new[1:] + waiting[_AT_A_TIME:]
    return lines


def _statement(law: Clause, sort: str) -> str:
    return arrow(*(f"({name} : {sort})" for name in variables(*law)), *map(text, law))
