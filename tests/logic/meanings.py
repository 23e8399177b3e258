"""What a script and a Peano text say in a finite model, by evaluators that share nothing with the
engine. A value is a tuple that starts with its constructor, or a Python function.
"""

import itertools
import re
from functools import reduce

TRUE, FALSE, ZERO = ("true",), ("false",), ("zero",)
COLOURS = [("red",), ("green",), ("blue",)]
BOXES = [("empty",), *itertools.product(["full"], COLOURS, [TRUE, FALSE])]
VALUES = {"Bool": [TRUE, FALSE], "bool": [TRUE, FALSE], "Colour": COLOURS, "Box": BOXES}
CONSTRUCTORS = {"true", "false", "red", "green", "blue", "empty", "full", "zero", "succ"}
SELECTORS = {"hue": ("full", 1), "lit": ("full", 2), "pred": ("succ", 1)}


def trees(text):
    """Square and curly brackets give lists that start with the bracket."""
    stack = [[]]
    for token in re.findall(r"[][(){},.]|[^][(){},.\s]+", text):
        if token in "([{":
            stack.append([] if token == "(" else [token])
        elif token in ")]}":
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(token)
    return stack[0]


def split(items, separator):
    groups = itertools.groupby(items, lambda item: item == separator)
    return [list(group) for is_separator, group in groups if not is_separator]


def truth(value):
    return TRUE if value else FALSE


def bindings(pairs):
    for values in itertools.product(*(VALUES[sort] for _, sort in pairs)):
        yield dict(zip((name for name, _ in pairs), values, strict=True))


def fits(pattern, value, names):
    head, *fields = [pattern] if isinstance(pattern, str) else pattern
    if head not in CONSTRUCTORS:
        names[head] = value
        return True
    return head == value[0] and all(map(fits, fields, value[1:], itertools.repeat(names)))


def primitive(name, arguments, model):
    """`model` has the declared symbols, and each selector's value at the wrong constructor."""
    if name in CONSTRUCTORS:
        return (name, *arguments)
    if name in SELECTORS and arguments[0][0] == SELECTORS[name][0]:
        return arguments[0][SELECTORS[name][1]]
    return model[name, *arguments]


CORE = {
    "not": lambda a: a == FALSE,
    "and": lambda *parts: FALSE not in parts,
    "or": lambda *parts: TRUE in parts,
    "=>": lambda *parts: FALSE in parts[:-1] or parts[-1] == TRUE,
    "xor": lambda *parts: parts.count(TRUE) % 2,
    "=": lambda *parts: len(set(parts)) == 1,
    "distinct": lambda *parts: len(set(parts)) == len(parts),
}


def script_holds(commands, model):
    functions = {each[1]: each for each in commands if each[0].startswith("define-fun")}

    def value(term, names):
        match [term] if isinstance(term, str) else term:
            case [str(name)] if name in names:
                return names[name]
            case ["let", pairs, body]:
                return value(body, names | {name: value(part, names) for name, part in pairs})
            case ["forall" | "exists" as quantifier, pairs, body]:
                cases = (value(body, names | more) == TRUE for more in bindings(pairs))
                return truth(all(cases) if quantifier == "forall" else any(cases))
            case ["lambda", [[name, _]], body]:
                return lambda argument: value(body, names | {name: argument})
            case ["@", function, argument]:
                return value(function, names)(value(argument, names))
            case ["ite", test, yes, no]:
                return value(yes if value(test, names) == TRUE else no, names)
            case ["match", examined, cases]:
                examined, inner = value(examined, names), dict(names)
                return value(next(body for own, body in cases if fits(own, examined, inner)), inner)
            case [["_", "is", constructor], examined]:
                return truth(value(examined, names)[0] == constructor)
            case [name, *parts]:
                arguments = [value(part, names) for part in parts]
        if name in functions:
            _, _, pairs, _, body = functions[name]
            return value(body, dict(zip((own for own, _ in pairs), arguments, strict=True)))
        return truth(CORE[name](*arguments)) if name in CORE else primitive(name, arguments, model)

    return all(value(each[1], {}) == TRUE for each in commands if each[0] == "assert")


class Translation:
    """A Peano text with one goal, as `convert` prints it."""

    def __init__(self, text):
        self.functions, self.premises = {}, []
        for name, body in re.findall(
            r"^(?:.*function|} and) (\S+) : .*{\n((?:  .*\n)*)", text, re.M
        ):
            self.functions[name] = split(trees(body), ".")
        self.premises = [trees(each)[0] for each in re.findall(r"^premise\S* : (.*)", text, re.M)]
        self.goal = trees(re.search(r"^theorem \S+ : (.*)", text, re.M)[1])[0]

    def has_counterexample(self, model):
        self.model = model
        # A function that was recovered must agree with the model wherever it has a branch.
        agrees = (
            self.call(name, arguments) in (None, own)
            for (name, *arguments), own in model.items()
            if name in self.functions
        )
        premises = (self.holds(premise, {}) for premise in self.premises)
        return all(agrees) and all(premises) and not self.holds(self.goal, {})

    def holds(self, statement, names):
        if statement[0] == "=":
            return self.value(statement[1], names) == self.value(statement[2], names)
        *inputs, conclusion = (part for [part] in split(statement[1:], "->"))
        pairs = [(each[0], each[2]) for each in inputs if each[1] == ":"]
        hypotheses = [each for each in inputs if each[1] != ":"]
        return all(
            self.holds(conclusion, names | more)
            for more in bindings(pairs)
            if all(self.holds(each, names | more) for each in hypotheses)
        )

    def value(self, term, names):
        name, *parts = [term] if isinstance(term, str) else term
        arguments = [self.value(part, names) for part in parts]
        if name in names:
            return reduce(lambda function, argument: function(argument), arguments, names[name])
        if name in self.functions and all(name != key[0] for key in self.model):
            return self.call(name, arguments)
        return primitive(name, arguments, self.model)

    def call(self, name, arguments):
        results = []
        for left, _, right, *rest in self.functions[name]:
            patterns, names = [] if isinstance(left, str) else left[1:], {}
            if len(arguments) < len(patterns):
                return lambda argument: self.call(name, [*arguments, argument])
            if not all(map(fits, patterns, arguments, itertools.repeat(names))):
                continue
            if rest[:1] == ["iff"]:
                return truth(self.holds(rest[1], names) == (right == "true"))
            guards = split(rest[1:], ",")
            if all(fits(pattern, self.value(term, names), names) for term, _, pattern in guards):
                results.append(self.value(right, names))
        assert len(set(results)) <= 1, f"branches of {name} conflict"
        return results[0] if results else None
