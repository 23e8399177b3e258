"""Ways to add a function to a program. Each recurses structurally, so it terminates.

Functions with random bodies have few laws. So most schemes make one that is related to others,
in a way that takes a lemma to prove: it has an accumulator, fuses two, or reads another form.
"""

import random
from collections.abc import Callable, Iterator, Sequence

from lemmata.generation.bodies import Typed, is_idle_test, random_body
from lemmata.generation.program import BOOL, FALSE, TRUE, Branch, Program, Symbol
from lemmata.generation.terms import Term, substituted, variables

Definition = tuple[Symbol, list[Branch]]
# It gives None if the program lacks what it needs, and may raise `IndexError` for that too.
Scheme = Callable[[Program, str, random.Random], Definition | None]
_BODIES_TRIED, _TESTS = 60, 10
_MAX_DATATYPES = 5


def graft(program: Program, name: str, draw: random.Random) -> Definition:
    """Puts its second argument at the ends of its first, as adding and appending do."""
    sort = _recursive_sort(program, draw)
    branches = []
    for made, pattern, fields in _cases(program, sort):
        parts = [(name, term, "'y") if own == sort else term for term, own in fields]
        branches.append(Branch((pattern, "'y"), (made.name, *parts) if parts else "'y"))
    return Symbol(name, (sort, sort), sort), branches


def fold(program: Program, name: str, draw: random.Random) -> Definition:
    """Any structural recursion. If a test is at hand, a case may branch on it."""
    sort, sorts = _recursive_sort(program, draw), [it for it in program.sorts() if it != BOOL]
    result = draw.choice([sort, *program.datatypes])
    extra = [Typed("'y", draw.choice(sorts))] if draw.random() < 0.4 else []
    others, branches = [each.term for each in extra], []
    for _, pattern, fields in _cases(program, sort):
        calls = [Typed((name, term, *others), result) for term, own in fields if own == sort]
        data = [each for each in fields if each.sort != sort]
        wanted = calls + [each for each in data + extra if draw.random() < 0.6]
        guards: list[tuple[Term, Term] | None] = [None]
        if calls and data and draw.random() < 0.4:
            test = random_body(program, BOOL, data + extra, data, draw)
            guards = [(test, TRUE), (test, FALSE)] if _is_call(program, test) else guards
        for guard in guards:
            body = random_body(program, result, wanted, data + extra, draw)
            branches.append(Branch((pattern, *others), body, guard))
            wanted = calls
    return Symbol(name, (sort, *(each.sort for each in extra)), result), branches


def lockstep(program: Program, name: str, draw: random.Random) -> Definition:
    """Takes two values apart together, as comparing does."""
    first, second = draw.choices(
        [it for it, made in program.datatypes.items() if it != BOOL and len(made) == 2], k=2
    )
    second = draw.choice([first, second])
    result, branches = draw.choice([BOOL, BOOL, first, second]), []
    for _, left, lefts in _cases(program, first, "a"):
        if not (smaller := [term for term, sort in lefts if sort == first]):
            body = random_body(program, result, [], [Typed("'y", second)], draw)
            branches.append(Branch((left, "'y"), body))
            continue
        for _, right, rights in _cases(program, second, "b"):
            pairs = zip(smaller, (term for term, sort in rights if sort == second), strict=False)
            calls = [Typed((name, *pair), result) for pair in pairs]
            data = [it for it in lefts if it.sort != first] + [
                it for it in rights if it.sort != second
            ]
            spare = data if calls else [Typed(left, first)]
            wanted = calls + [each for each in data if calls and draw.random() < 0.5]
            branches.append(
                Branch((left, right), random_body(program, result, wanted, spare, draw))
            )
    return Symbol(name, (first, second), result), branches


def accumulator(program: Program, name: str, draw: random.Random) -> Definition | None:
    """Computes `op (f x) y` or `op y (f x)` by passing `y` along."""
    inner = draw.choice([each for each in program.functions if len(each.inputs) == 1])
    sort, result = inner.inputs[0], inner.result
    operation = draw.choice([it for it in program.functions if it[1:] == ((result,) * 2, result)])
    operands: list[Term] = [(inner.name, "'x"), "'y"]
    meaning = (operation.name, *draw.sample(operands, 2))

    def body(fields: Sequence[Typed]) -> Term:
        data, passed = [each for each in fields if each.sort != sort], Typed("'y", result)
        smaller = [term for term, own in fields if own == sort]
        place = draw.randrange(len(smaller) or 1)
        for number, term in enumerate([*draw.sample(smaller, len(smaller)), None]):
            if number == place:
                passed = Typed(random_body(program, result, [passed, *data], data, draw), result)
            passed = passed if term is None else Typed((name, term, passed.term), result)
        return passed.term

    return _synthesised(program, Symbol(name, (sort, result), result), meaning, body, draw)


def fusion(program: Program, name: str, draw: random.Random) -> Definition | None:
    """Computes `g (f x)` in one pass."""
    unary = [each for each in program.functions if len(each.inputs) == 1]
    inner = draw.choice(unary)
    outer = draw.choice([each for each in unary if each.inputs == (inner.result,)])
    sort, result = inner.inputs[0], outer.result

    def body(fields: Sequence[Typed]) -> Term:
        calls = [Typed((name, term), result) for term, own in fields if own == sort]
        data = [each for each in fields if each.sort != sort]
        wanted = calls + [each for each in data if draw.random() < 0.5]
        return random_body(program, result, wanted, data, draw)

    meaning = (outer.name, (inner.name, "'x"))
    return _synthesised(program, Symbol(name, (sort,), result), meaning, body, draw)


def representation(program: Program, name: str, draw: random.Random) -> Definition | None:
    """Adds a datatype whose constructors stand for operations of another, and what they mean."""
    sort, new = _recursive_sort(program, draw), f"t{len(program.datatypes)}"
    operations = [it for it in program.functions if it.result == sort and sort in it.inputs]
    if not operations or len(program.datatypes) >= _MAX_DATATYPES:
        return None
    meanings = [*program.datatypes[sort], draw.choice(operations)]
    program.datatypes[new] = [
        Symbol(f"{new}c{place}", tuple(new if it == sort else it for it in meaning.inputs), new)
        for place, meaning in enumerate(meanings)
    ]
    branches = [
        Branch((pattern,), (meaning.name, *((name, t) if own == new else t for t, own in fields)))
        for meaning, (_, pattern, fields) in zip(meanings, _cases(program, new), strict=True)
    ]
    return Symbol(name, (new,), sort), branches


def invariant(program: Program, name: str, draw: random.Random) -> Definition | None:
    """That a test holds of all parts, or of some, which many operations keep."""
    sort, (decisive, other) = _recursive_sort(program, draw), draw.sample([TRUE, FALSE], 2)
    extra = [Typed("'y", draw.choice(program.sorts()))] if draw.random() < 0.5 else []
    others, branches = [each.term for each in extra], []
    for _, pattern, fields in _cases(program, sort):
        data = [each for each in fields if each.sort != sort]
        tests = [random_body(program, BOOL, data + extra, data, draw)] if data else []
        if not all(_is_call(program, test) for test in tests):
            return None
        tests += [(name, term, *others) for term, own in fields if own == sort]
        if len(tests) > 2:
            return None
        head = (pattern, *others)
        if len(tests) == 2:
            branches.append(Branch(head, decisive, (tests[0], decisive)))
            branches.append(Branch(head, tests[1], (tests[0], other)))
        else:
            branches.append(Branch(head, tests[0] if tests else other))
    return Symbol(name, (sort, *(each.sort for each in extra)), BOOL), branches


def _synthesised(
    program: Program,
    function: Symbol,
    meaning: Term,
    body: Callable[[Sequence[Typed]], Term],
    draw: random.Random,
) -> Definition | None:
    """For each case, the first random `body` that tests find equal to `meaning` of 'x and 'y."""
    parameters, branches = ["'x", "'y"][: len(function.inputs)], []
    for _, pattern, fields in _cases(program, function.inputs[0]):
        typed = [*fields, *map(Typed, parameters[1:], function.inputs[1:])]
        tests = [
            {str(term): program.random_value(sort, draw.randrange(4), draw) for term, sort in typed}
            for _ in range(_TESTS)
        ]
        wanted = [program.value(substituted(meaning, {"'x": pattern}), test) for test in tests]
        for _ in range(_BODIES_TRIED):
            # A recursive call is taken to mean what it should.
            meant = _unfolded(tried := body(fields), function.name, parameters, meaning)
            if all(program.value(meant, t) == w for t, w in zip(tests, wanted, strict=True)):
                branches.append(Branch((pattern, *parameters[1:]), tried))
                break
        else:
            return None
    return function, branches


def _unfolded(term: Term, name: str, parameters: Sequence[str], meaning: Term) -> Term:
    if isinstance(term, str):
        return term
    parts = [_unfolded(part, name, parameters, meaning) for part in term[1:]]
    if term[0] == name:
        return substituted(meaning, dict(zip(parameters, parts, strict=True)))
    return (term[0], *parts)


def _cases(
    program: Program, sort: str, stem: str = "a"
) -> Iterator[tuple[Symbol, Term, list[Typed]]]:
    for made in program.datatypes[sort]:
        fields = [Typed(f"'{stem}{place}", own) for place, own in enumerate(made.inputs)]
        yield made, (made.name, *(each.term for each in fields)), fields


def _recursive_sort(program: Program, draw: random.Random) -> str:
    return draw.choice([sort for sort in program.datatypes if program.is_recursive(sort)])


def _is_call(program: Program, term: Term) -> bool:
    calls = any(term[0] == each.name for each in program.callables())
    return calls and bool(variables(term)) and not is_idle_test(term)
