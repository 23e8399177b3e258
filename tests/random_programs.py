"""Small random programs in Peano, and statements about them.

A term is a name, or a tuple of a name and its arguments. A variable's name starts with a quote.
"""

import itertools
import random

from lemmata._peano import InputError, export_text

NUMBERS = {
    "bool": {"false": (), "true": ()},
    "nat": {"Z": (), "S": ("nat",)},
    "list": {"nil": (), "cons": ("nat", "list")},
}


def show(term):
    return term if isinstance(term, str) else f"({' '.join(map(show, term))})"


def applied(name, arguments):
    return (name, *arguments) if arguments else name


def substituted(term, values):
    if term in values:
        return values[term]
    return term if isinstance(term, str) else tuple(substituted(part, values) for part in term)


def variables(term):
    if isinstance(term, str):
        return {term} if term.startswith("'") else set()
    return set().union(*map(variables, term))


class Program:
    """Four datatypes, an equality test, and `count` random functions that Lemmata accepts."""

    def __init__(self, seed, count):
        self.random = random.Random(seed)
        self.names = (f"'v{number}" for number in itertools.count())
        self.datatypes = {**NUMBERS, "thing": self._constructors()}
        self.source = "".join(map(self._declaration, self.datatypes))
        sort = self.random.choice(["nat", "list", "thing"])
        self.functions = {"same": ((sort, sort), "bool")}
        self.source += (
            f"function same : [{sort} -> {sort} -> bool] {{ (same 'x 'y) = true iff (= 'x 'y). }}\n"
        )
        while len(self.functions) <= count:
            self.add_functions(1 if self.random.random() < 0.8 else 2)

    def _constructors(self):
        def fields():
            return tuple(self.random.choices([*NUMBERS, "thing"], k=self.random.randint(1, 2)))

        return {"base": (), "left": fields(), "right": fields()}

    def _declaration(self, sort):
        variants = (" ".join([name, *fields]) for name, fields in self.datatypes[sort].items())
        return f"data {sort} {{ {'. '.join(variants)}. }}\n"

    def sort(self):
        return self.random.choices(list(self.datatypes), [1, 3, 3, 2])[0]

    def add_functions(self, count, missing=0.0):
        """Leaves the program as it was if they are not shown to terminate."""
        group = {}
        for number in range(len(self.functions), len(self.functions) + count):
            inputs = tuple(self.sort() for _ in range(self.random.randint(1, 2)))
            group[f"f{number}"] = inputs, self.random.choice([*inputs, self.sort()])
        texts = []
        for name, (inputs, result) in group.items():
            scope = {next(self.names): sort for sort in inputs}
            branches = self._branches(group, (name, *scope), [], scope, missing, 3)
            texts.append(f"{name} : [{' -> '.join([*inputs, result])}] {{\n{''.join(branches)}}}")
        source = f"{self.source}function {' and '.join(texts)}\n"
        try:
            export_text(source, True)
        except InputError as error:
            assert "terminate" in str(error) or "different values" in str(error), error
            return
        self.source, self.functions = source, self.functions | group

    def _branches(self, group, left, guards, scope, missing, depth):
        if not scope or self.random.random() > [0, 0.3, 0.6, 0.95][depth]:
            if self.random.random() >= missing:
                right = self.term(group[left[0]][1], scope, 2, group)
                tests = ", ".join(f"{show(term)} = {show(value)}" for term, value in guards)
                yield f"  {show(left)} = {show(right)}{' if ' * bool(guards)}{tests}.\n"
            return
        on, sort = self.random.choice(list(scope.items()))
        if self.random.random() < 0.3:
            name, (inputs, sort) = self.random.choice(list((self.functions | group).items()))
            on = applied(name, [self.term(each, scope, 0) for each in inputs])
        for constructor, sorts in self.datatypes[sort].items():
            fields = {next(self.names): each for each in sorts}
            value = applied(constructor, list(fields))
            below = {name: each for name, each in (scope | fields).items() if name != on}
            if on in scope:
                known = substituted((left, *guards), {on: value})
            else:
                known = (left, *guards, (on, value))
            yield from self._branches(group, known[0], known[1:], below, missing, depth - 1)

    def term(self, sort, scope, depth, group=None):
        """It may call the functions of `group`, which are being defined."""
        names = [name for name, each in scope.items() if each == sort]
        if names and (depth <= 0 or self.random.random() < 0.3):
            return self.random.choice(names)
        heads = list(self.datatypes[sort].items())
        if depth <= 0:
            return heads[0][0] if sort != "bool" else self.random.choice(heads)[0]
        functions = [*self.functions.items(), *list((group or {}).items()) * 3]
        heads += [(name, inputs) for name, (inputs, result) in functions if result == sort]
        name, inputs = self.random.choice(heads)
        return applied(name, [self.term(each, scope, depth - 1, group) for each in inputs])

    def value(self, sort, depth=3):
        constructors = list(self.datatypes[sort].items())
        name, fields = self.random.choice(constructors) if depth else constructors[0]
        return applied(name, [self.value(each, depth - 1) for each in fields])

    def statement(self, is_ground):
        """The sorts of its variables, and its equations: any hypothesis, then the conclusion."""
        scope = {} if is_ground else {next(self.names): self.sort() for _ in range(2)}

        def equation():
            name, (inputs, sort) = self.random.choice(list(self.functions.items()))
            if is_ground:
                return (
                    "=",
                    applied(name, [self.value(each) for each in inputs]),
                    self.value(sort, 1),
                )
            left = applied(name, [self.term(each, scope, 1) for each in inputs])
            return "=", left, self.term(sort, scope, 1)

        equations = tuple(equation() for _ in range(1 + (self.random.random() < 0.3)))
        return {
            name: sort for name, sort in scope.items() if name in variables(equations)
        }, equations


def statement_text(scope, equations):
    parts = [*(f"({name} : {sort})" for name, sort in scope.items()), *map(show, equations)]
    return parts[0] if len(parts) == 1 else f"[{' -> '.join(parts)}]"
