"""Random first-order definitions, with the natural deduction that is read off them.

Each predicate is defined from earlier ones, so every model of the basic ones has an extension.
"""

import random
from collections.abc import Callable, Iterator, Sequence

from lemmata.generation.terms import EQUALITY, Term, arrow, text, variables

_SORT, _FUNCTION = "point", "f0"
_INPUTS, _BOUND, _ANY = ("'a", "'b"), "'c", "'D"
# A rule's premises and then its conclusion, but for the binders of `'a` and `'b`.
Rules = Iterator[Sequence[str]]
_BINDER, _ANY_BINDER = f"({_BOUND} : {_SORT})", f"({_ANY} : prop)"


def _both(defined: str, one: str, other: str) -> Rules:
    yield from ((one, other, defined), (defined, one), (defined, other))


def _either(defined: str, one: str, other: str) -> Rules:
    yield from ((one, defined), (other, defined))
    yield _ANY_BINDER, defined, arrow(one, _ANY), arrow(other, _ANY), _ANY


def _for_all(defined: str, one: str, other: str) -> Rules:
    yield from ((arrow(_BINDER, one, other), defined), (_BINDER, defined, one, other))


def _for_some(defined: str, one: str, other: str) -> Rules:
    yield _BINDER, one, other, defined
    yield _ANY_BINDER, defined, arrow(_BINDER, one, other, _ANY), _ANY


_FORMS: list[Callable[[str, str, str], Rules]] = [_both, _either, _for_all, _for_some]


def random_predicates(draw: random.Random) -> str:
    arities = {f"p{n}": each for n, each in enumerate([2, *draw.choice([[], [], [1], [2]])])}
    has_function, lines = draw.random() < 0.5, list[str]()
    wanted = len(arities) + draw.randint(3, 5)
    while len(arities) < wanted:
        name, inputs = f"p{len(arities)}", _INPUTS[: draw.choice([1, 2, 2])]
        form = draw.choices(_FORMS, [1, 1, 3, 3])[0]
        bound = [_BOUND] if form in (_for_all, _for_some) else []
        atoms = [_atom(arities, [*inputs, *bound], has_function, draw) for _ in range(2)]
        if not _is_sensible(atoms, inputs, bound):
            continue
        for rule in form(text((name, *inputs)), *map(text, atoms)):
            binders = [f"({each} : {_SORT})" for each in inputs]
            lines.append(f"rule{len(lines)} : {arrow(*binders, *rule)}.")
        arities[name] = len(inputs)
    declared = [EQUALITY, f"{_SORT} : type."]
    declared += [f"{_FUNCTION} : {arrow(_SORT, _SORT)}."] * any(_FUNCTION in it for it in lines)
    declared += [f"{name} : {arrow(*[_SORT] * n, 'prop')}." for name, n in arities.items()]
    return "\n".join(declared + lines)


def _atom(
    arities: dict[str, int], names: Sequence[str], has_function: bool, draw: random.Random
) -> Term:
    def argument(name: str) -> Term:
        return (_FUNCTION, name) if has_function and draw.random() < 0.2 else name

    head, count = draw.choices([*arities.items(), ("=", 2)], [*[3] * len(arities), 1])[0]
    chosen = draw.sample(names, count) if count <= len(names) else [names[0]] * count
    return (head, *map(argument, chosen))


def _is_sensible(atoms: Sequence[Term], inputs: Sequence[str], bound: Sequence[str]) -> bool:
    """They differ and use all inputs, each has the bound variable, and none is reflexivity."""
    return (
        atoms[0] != atoms[1]
        and set(variables(*atoms)).issuperset(inputs)
        and all(set(variables(atom)).issuperset(bound) for atom in atoms)
        and all(atom != ("=", atom[1], atom[1]) for atom in atoms)
    )
