"""Random programs: a few datatypes, and those of the schemes' functions that are not dull."""

import contextlib
import random

from lemmata.generation import schemes
from lemmata.generation.program import BOOL, Program, Symbol, TooCostly
from lemmata.generation.terms import Term, size

_SCHEMES: dict[schemes.Scheme, float] = {
    schemes.graft: 1,
    schemes.fold: 5,
    schemes.lockstep: 1.5,
    schemes.accumulator: 3,
    schemes.fusion: 1.5,
    schemes.representation: 0.3,
    schemes.invariant: 2,
}
# Of schemes for a program, and of each of those for a function.
_SCHEMES_TRIED, _TRIES = 30, 8
_TESTS, _FEWEST_VALUES, _MAX_VALUE_SIZE = 24, 3, 150


def random_program(draw: random.Random) -> str:
    program = Program({BOOL: [Symbol("false", (), BOOL), Symbol("true", (), BOOL)]})
    program.has_items = draw.random() < 0.4
    for _ in range(draw.choice([1, 2, 2, 2, 3, 3])):
        _add_datatype(program, draw)
    wanted = draw.randint(4, 9)
    for _ in range(_SCHEMES_TRIED):
        scheme = draw.choices(list(_SCHEMES), list(_SCHEMES.values()))[0]
        # The other schemes have little to build on without an operation.
        if len(program.functions) < len(program.datatypes) - 1 and draw.random() < 0.7:
            scheme = schemes.graft
        is_added = any(_add_function(program, scheme, draw) for _ in range(_TRIES))
        if is_added and len(program.functions) == wanted:
            break
    return program.text()


def _add_function(program: Program, scheme: schemes.Scheme, draw: random.Random) -> bool:
    with contextlib.suppress(IndexError, TooCostly):
        if definition := scheme(program, f"f{len(program.functions)}", draw):
            program.define(*definition)
            if not _is_dull(program, definition[0], draw):
                return True
            program.forget(definition[0])
    return False


def _add_datatype(program: Program, draw: random.Random) -> None:
    """Its first constructor ends a value, and its second goes on."""
    sort, earlier = f"t{len(program.datatypes)}", [it for it in program.sorts() if it != BOOL]

    def fields(own: int, others: int) -> tuple[str, ...]:
        chosen = [sort] * own + [draw.choice(earlier * 5 + [BOOL]) for _ in range(others)]
        return tuple(draw.sample(chosen, len(chosen)))

    holds = 0.85 if earlier else 0.15
    shapes = [fields(0, draw.random() < holds / 6)]
    shapes.append(fields(1 + (draw.random() < 0.25), draw.random() < holds))
    if draw.random() < 0.2:
        shapes.append(fields(draw.randrange(3), draw.random() < holds / 2))
    program.datatypes[sort] = [Symbol(f"{sort}c{n}", each, sort) for n, each in enumerate(shapes)]


def _is_dull(program: Program, function: Symbol, draw: random.Random) -> bool:
    """It ignores an argument, gives one back, hardly varies, repeats another symbol, or grows too
    fast."""

    def some(sort: str) -> Term:
        return program.random_value(sort, draw.randrange(5), draw)

    def results(symbol: Symbol, tests: list[list[Term]]) -> list[Term]:
        return [program.value((symbol.name, *arguments)) for arguments in tests]

    tests = [list(map(some, function.inputs)) for _ in range(_TESTS)]
    try:
        values = results(function, tests)
        for place, sort in enumerate(function.inputs):
            varied = [[*test[:place], some(sort), *test[place + 1 :]] for test in tests]
            if values in (results(function, varied), [test[place] for test in tests]):
                return True
        alike = (it for it in program.symbols() if it[1:] == function[1:] and it != function)
        is_large = max(map(size, values)) > _MAX_VALUE_SIZE
        is_flat = function.result != BOOL and len(set(values)) < _FEWEST_VALUES
        return is_large or is_flat or any(results(other, tests) == values for other in alike)
    except TooCostly:
        return True
