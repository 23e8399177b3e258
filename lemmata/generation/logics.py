"""Random logics: connectives with random truth tables, and rules that are sound for them."""

import itertools
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lemmata.generation.terms import Term, arrow, text, variables

_ATOMS, _IMPLIES = ("'A", "'B", "'C"), "->"
_ATTEMPTS, _RULES_EACH_WAY = 300, 2
Table = dict[tuple[bool, ...], bool]


class Rule(NamedTuple):
    premises: tuple[Term, ...]
    conclusion: Term


def random_logic(draw: random.Random) -> str:
    arities = sorted([2, *draw.choices([0, 1, 2, 3], [3, 3, 6, 1], k=draw.randint(2, 4))])
    tables = {f"k{place}": _table(arity, draw) for place, arity in enumerate(arities)}
    lines = ["prop : type."]
    lines += [
        f"{name} : {arrow(*['prop'] * (arity + 1))}."
        for name, arity in zip(tables, arities, strict=True)
    ]
    for name, verb in itertools.product(tables, ("intro", "elim")):
        for place, rule in enumerate(_rules(name, verb == "intro", tables, draw)):
            binders = [f"({atom} : prop)" for atom in variables(*rule.premises, rule.conclusion)]
            parts = map(_written, (*rule.premises, rule.conclusion))
            lines.append(f"{name}_{verb}{place} : {arrow(*binders, *parts)}.")
            lines.append(_annotation(f"{name}_{verb}{place}", rule, verb == "intro"))
    return "\n".join(lines)


def _table(arity: int, draw: random.Random) -> Table:
    """It depends on each argument."""
    rows = list(itertools.product([False, True], repeat=arity))
    while True:
        table = {row: draw.random() < 0.5 for row in rows}
        flips = ((place, row) for place in range(arity) for row in rows)
        if (
            len({n for n, row in flips if table[row] != table[(*row[:n], True, *row[n + 1 :])]})
            == arity
        ):
            return table


def _rules(
    name: str, introduces: bool, tables: Mapping[str, Table], draw: random.Random
) -> list[Rule]:
    """Valid ones that need each premise. They cite earlier connectives too."""
    arities = {each: len(next(iter(table))) for each, table in tables.items()}
    atoms, earlier = _ATOMS[: arities[name] + (not introduces)], [it for it in tables if it < name]
    main: Term = (name, *_ATOMS[: arities[name]])

    def simple() -> Term:
        if earlier and (not atoms or draw.random() < 0.3):
            other = draw.choice(earlier)
            return (other, *draw.choices(atoms or _ATOMS, k=arities[other]))
        return draw.choice(atoms or _ATOMS)

    def formula() -> Term:
        return (_IMPLIES, simple(), simple()) if draw.random() < 0.4 else simple()

    found: dict[tuple[frozenset[Term], Term], Rule] = {}
    for _ in range(_ATTEMPTS):
        others = tuple(formula() for _ in range(draw.randrange(3)))
        rule = Rule(others, main) if introduces else Rule((main, *others), simple())
        fewer = (
            itertools.combinations(rule.premises, len(rule.premises) - 1) if rule.premises else ()
        )
        if _follows(*rule, tables) and not any(
            _follows(it, rule.conclusion, tables) for it in fewer
        ):
            is_absurd = _follows(rule.premises, "'Z", tables) and introduces
            if not is_absurd:
                found.setdefault((frozenset(rule.premises), rule.conclusion), rule)
    return sorted(found.values(), key=lambda rule: len(str(rule)) * (1 + draw.random()))[
        :_RULES_EACH_WAY
    ]


def _follows(premises: Sequence[Term], conclusion: Term, tables: Mapping[str, Table]) -> bool:
    def holds(term: Term, truth: Mapping[str, bool]) -> bool:
        if isinstance(term, str):
            return truth[term]
        parts = tuple(holds(part, truth) for part in term[1:])
        return parts[0] <= parts[1] if term[0] == _IMPLIES else tables[str(term[0])][parts]

    atoms = variables(*premises, conclusion)
    rows = itertools.product([False, True], repeat=len(atoms))
    return all(
        holds(conclusion, truth) or not all(holds(each, truth) for each in premises)
        for truth in (dict(zip(atoms, row, strict=True)) for row in rows)
    )


def _written(term: Term) -> str:
    return arrow(*map(text, term[1:])) if term[0] == _IMPLIES else text(term)


def _annotation(name: str, rule: Rule, introduces: bool) -> str:
    """An elimination is used only on a fact at hand, or it would fit every goal."""
    if introduces:
        return f"#backward {name}."
    main, has_cases = rule.premises[0], any(each[0] == _IMPLIES for each in rule.premises)
    if not has_cases and set(variables(rule.conclusion)) <= set(variables(main)):
        return f"#forward {name} ('h : {text(main)})."
    inferred = len(variables(*rule.premises, rule.conclusion)) + bool(variables(main))
    rest = len(rule.premises) - bool(variables(main))
    return f"#backward {name}{' infer' * inferred}{' subgoal' * rest}."
