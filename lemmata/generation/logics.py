"""Random logics: connectives with random truth tables, and natural deduction for them.

The rules are read off the tables, so they are sound, and with falsity's two they are complete.
"""

import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

from lemmata.generation.terms import Term, arrow, text, variables

_ATOMS, _ANY, _IMPLIES, _FALSITY = ("'A", "'B", "'C"), "'D", "->", ("k0",)
Table = dict[tuple[bool, ...], bool]
# Some of a connective's arguments, each with a truth value.
Case = dict[str, bool]


class Rule(NamedTuple):
    premises: tuple[Term, ...]
    conclusion: Term
    # Its first premise is to be a fact at hand, or it would fit every goal.
    eliminates: bool = False


def random_logic(draw: random.Random) -> str:
    arities = sorted([2, *draw.choices([1, 2, 3], [2, 7, 1], k=draw.randint(1, 3))])
    lines = ["prop : type.", f"{text(_FALSITY)} : prop."]
    rules = [Rule((_FALSITY,), _ANY), Rule((_denial(_denial(_ANY)),), _ANY)]
    for place, arity in enumerate(arities, 1):
        formula, table = (f"k{place}", *_ATOMS[:arity]), _table(arity, draw)
        lines.append(f"k{place} : {arrow(*['prop'] * (arity + 1))}.")
        rules += [Rule(_literals(case), formula) for case in _deciding(table, True)]
        rules += draw.choice([_by_cases, _by_exclusion, _by_exclusion])(formula, table)
    for place, rule in enumerate(rules):
        binders = [f"({atom} : prop)" for atom in variables(*rule.premises, rule.conclusion)]
        parts = map(_written, (*rule.premises, rule.conclusion))
        lines.append(f"rule{place} : {arrow(*binders, *parts)}.")
        lines.append(_annotation(f"rule{place}", rule))
    return "\n".join(lines)


def _table(arity: int, draw: random.Random) -> Table:
    """It depends on each argument, and is not its only one."""
    rows = list(itertools.product([False, True], repeat=arity))
    while True:
        table = {row: draw.random() < 0.5 for row in rows}
        deciding = {atom for case in _deciding(table, True) for atom in case}
        if len(deciding) == arity and table != {(False,): False, (True,): True}:
            return table


def _deciding(table: Table, value: bool) -> list[Case]:
    """The smallest cases in which the connective has this value."""
    atoms, found = _ATOMS[: len(next(iter(table)))], list[Case]()
    for count in range(len(atoms) + 1):
        for places in itertools.combinations(range(len(atoms)), count):
            for values in itertools.product([True, False], repeat=count):
                case = {atoms[place]: own for place, own in zip(places, values, strict=True)}
                rows = (row for row in table if tuple(row[place] for place in places) == values)
                is_new = not any(known.items() <= case.items() for known in found)
                if is_new and all(table[row] == value for row in rows):
                    found.append(case)
    return found


def _by_cases(formula: Term, table: Table) -> Iterator[Rule]:
    """What follows in each case that makes it true follows from it."""
    cases = ((_IMPLIES, *_literals(case), _ANY) for case in _deciding(table, True))
    yield Rule((formula, *cases), _ANY, eliminates=True)


def _by_exclusion(formula: Term, table: Table) -> Iterator[Rule]:
    """No case holds that would make it false."""
    for case in _deciding(table, False):
        given, others = ([atom for atom in case if case[atom] == own] for own in (True, False))
        if len(others) < 2:
            yield Rule((formula, *given), others[0] if others else _FALSITY, eliminates=True)
        else:
            ways = ((_IMPLIES, atom, _ANY) for atom in others)
            yield Rule((formula, *given, *ways), _ANY, eliminates=True)


def _literals(case: Case) -> tuple[Term, ...]:
    return tuple(atom if value else _denial(atom) for atom, value in case.items())


def _denial(formula: Term) -> Term:
    return (_IMPLIES, formula, _FALSITY)


def _written(term: Term) -> str:
    return arrow(*map(_written, term[1:])) if term[0] == _IMPLIES else text(term)


def _annotation(name: str, rule: Rule) -> str:
    if not rule.eliminates:
        return f"#backward {name}."
    if len(rule.premises) == 1:
        return f"#forward {name} ('h : {text(rule.premises[0])})."
    inferred = len(variables(*rule.premises, rule.conclusion)) + 1
    return f"#backward {name}{' infer' * inferred}{' subgoal' * (len(rule.premises) - 1)}."
