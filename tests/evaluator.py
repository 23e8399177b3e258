"""Truth in small models. It shares no code with the engine, not even the parser."""

import itertools
import re

BOOLEANS = [False, True]


def parse(text):
    tokens = re.findall(r"->|[()\[\]:,]|[^\s()\[\]:,]+", text)[::-1]

    def expect(wanted):
        assert tokens.pop() == wanted, text

    def binder():
        name = tokens.pop()
        expect(":")
        return name, term()

    def arrow():
        if tokens[-1] == "(" and tokens[-3] == ":":
            expect("(")
            name, sort = binder()
            expect(")")
            expect("->")
            return ("forall", name, sort, arrow())
        first = term()
        return first if tokens.pop() == "]" else ("implies", first, arrow())

    def term():
        token = tokens.pop()
        if token == "[":
            return arrow()
        if token != "(":
            return token
        if tokens[-1] == "lambda":
            del tokens[-2:]
            name, _ = binder()
            expect(")")
            parts = ["lambda", name, term()]
        else:
            parts = ["apply"]
            while tokens[-1] != ")":
                parts.append(term())
        expect(")")
        return tuple(parts)

    tree = term()
    assert not tokens, text
    return tree


def evaluate(tree, meaning):
    match tree:
        case ("forall", name, sort, body):
            return all(evaluate(body, meaning | {name: value}) for value in meaning[sort])
        case ("implies", premise, conclusion):
            return not evaluate(premise, meaning) or evaluate(conclusion, meaning)
        case ("lambda", name, body):
            return lambda value: evaluate(body, meaning | {name: value})
        case ("apply", head, *arguments):
            return meaning[head](*(evaluate(argument, meaning) for argument in arguments))
    return meaning[tree]


def sort_of(tree, sorts):
    """The simple type of a term. An assertion fails if it is open or ill typed."""
    match tree:
        case ("forall", name, sort, body):
            assert sort in ("prop", *sorts["sorts"])
            assert sort_of(body, sorts | {name: sort}) == "prop"
            return "prop"
        case ("implies", *sides):
            assert [sort_of(side, sorts) for side in sides] == ["prop", "prop"]
            return "prop"
        case ("apply", "=", left, right):
            assert sort_of(left, sorts) == sort_of(right, sorts)
            return "prop"
        case ("apply", "exists", sort, ("lambda", name, body)):
            return sort_of(("forall", name, sort, body), sorts)
        case ("apply", head, *arguments):
            *inputs, result = sorts[head].split()
            assert inputs == [sort_of(argument, sorts) for argument in arguments]
            return result
        case ("lambda", *_):
            raise AssertionError("a function stands where no function is expected")
    return sorts[tree]


def _permutation_group(size):
    return {
        "G": list(itertools.permutations(range(size))),
        "id": tuple(range(size)),
        "op": lambda f, g: tuple(f[i] for i in g),
        "inv": lambda f: tuple(sorted(range(size), key=f.__getitem__)),
    }


def _numbers(modulus):
    # Every element is reached from zero, so induction holds and quantifiers are exact.
    return {
        "nat": range(modulus),
        "z": 0,
        "s": lambda a: (a + 1) % modulus,
        "+": lambda a, b: (a + b) % modulus,
        "*": lambda a, b: a * b % modulus,
    }


def _short_lists():
    # Lists of three or more items are all one element, which concatenation and reversal respect.
    long = (0, 0, 0)

    def cut(items):
        return items if len(items) < len(long) else long

    lists = [each for length in range(3) for each in itertools.product((0, 1), repeat=length)]
    return {
        "item": (0, 1),
        "list": [*lists, long],
        "nil": (),
        "cons": lambda item, rest: cut((item, *rest)),
        "app": lambda left, right: cut(left + right),
        "rev": lambda items: items[::-1],
        "revacc": lambda left, right: cut(left[::-1] + right),
    }


_COMMON = {"prop": BOOLEANS, "false": False, "=": lambda a, b: a == b, "not": lambda a: not a}
_CYCLIC = {"G": range(5), "id": 0, "op": lambda a, b: (a + b) % 5, "inv": lambda a: -a % 5}
MODELS = {
    "propositional-logic": {
        "and": lambda a, b: a and b,
        "or": lambda a, b: a or b,
        "iff": lambda a, b: a == b,
    },
    "nat-add": _numbers(5),
    "nat-mul": _numbers(5),
    "groups": _CYCLIC,
    "groups-general": _permutation_group(3),
    "lists": _short_lists(),
}

_GROUP_SORTS = {"sorts": ["G"], "id": "G", "op": "G G G", "inv": "G G"}
_NUMBER_SORTS = {"sorts": ["nat"], "z": "nat", "s": "nat nat", "+": "nat nat nat"}
_NEGATION_SORTS = {"false": "prop", "not": "prop prop"}
SORTS = {
    "propositional-logic": {"sorts": [], **_NEGATION_SORTS}
    | dict.fromkeys(["and", "or", "iff"], "prop prop prop"),
    "nat-add": _NUMBER_SORTS,
    "nat-mul": _NUMBER_SORTS | {"*": "nat nat nat"},
    "orders": _NUMBER_SORTS | _NEGATION_SORTS | {"leq": "nat nat prop"},
    "groups": _GROUP_SORTS,
    "groups-general": _GROUP_SORTS,
    "lists": {
        "sorts": ["item", "list"],
        "nil": "list",
        "cons": "item list list",
        "rev": "list list",
    }
    | dict.fromkeys(["app", "revacc"], "list list list"),
}


def is_true(theory_name, statement):
    return evaluate(parse(statement), _COMMON | MODELS[theory_name])
