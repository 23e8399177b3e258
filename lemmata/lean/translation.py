"""A problem from Lean as a theory of the engine."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import TopologicalSorter

from lemmata._peano import Engine, InputError
from lemmata.aim.stock import extended
from lemmata.lean.branches import Branch, Unreadable, branches_of, variables_of
from lemmata.lean.problem import Known, Problem, Symbol
from lemmata.lean.statements import (
    FALSE,
    TRUE,
    Claim,
    arguments_of,
    function_sort,
    head_of,
    replaced,
    sort_text,
    subterms,
)
from lemmata.logic.scripts import Theorem
from lemmata.logic.theory import Theory
from lemmata.logic.trees import leaves, text_of

_CONNECTIVES = {
    "not": "[bool -> bool] { (not false) = true. (not true) = false. }",
    "and": "[bool -> bool -> bool] { (and false 'y) = false. (and true 'y) = 'y. }",
    "or": "[bool -> bool -> bool] { (or false 'y) = 'y. (or true 'y) = true. }",
}
_INTEGER_WORDS = {"int", "0", "1", "bit0", "bit1", "+", "*", "neg", "<=", "div", "mod"}


class Translation:
    """What the engine refuses of a function is assumed, or else left out, and noted."""

    def __init__(self, problem: Problem, name: str = "lean") -> None:
        self.problem, self.notes = problem, list(problem.notes)
        self.branches: dict[str, list[Branch]] = {}
        for symbol in problem.symbols:
            try:
                if symbol.equations:
                    self.branches[symbol.name] = branches_of(problem, symbol)
            except Unreadable as construct:
                self.notes.append(f"`{symbol.word}` is opaque because of {construct}")
        tests = (each.name for each in problem.symbols if each.test or each.kind == "same")
        self._defined, self._assumed = {*self.branches, *tests}, set[str]()
        # A Lean type may be empty, so a member is declared only if a datatype cannot do without.
        self._has_witnesses = False
        self.theory = Theory(name, self._engine(name))

    def with_known(self, known: Iterable[Known]) -> tuple[Theory, dict[str, Known]]:
        """The theory with those that add to the simplifier, and these by the engine's names."""
        rules, names = self.theory, {}
        distinct = {each.name + str(tidied(each.statement)): each for each in known}
        for number, each in enumerate(distinct.values()):
            # One that the engine cannot read is only of no help.
            with suppress(InputError):
                text = self.theory.canonical(str(each.statement.without_idle_variables()))
                if more := extended(rules, f"known_{number}", text, _is_associativity(each)):
                    rules, names[f"known_{number}"] = more, each
        # To a campaign they are as good as premises, and its own lemmas come after them.
        return Theory(self.theory.name, rules.engine), names

    def computed_places(self, function: str) -> list[int]:
        """The arguments at which it calls itself on a function's result, as quicksort does."""
        values = (each.value for each in self.branches.get(function, []))
        calls = [it for value in values for it in subterms(value) if head_of(it) == function]
        made = {it.name for it in self.problem.symbols if it.kind != "constructor"}
        places = (
            place
            for call in calls
            for place, argument in enumerate(arguments_of(call))
            if not made.isdisjoint(leaves(argument))
        )
        return sorted(set(places))

    def _engine(self, name: str) -> Engine:
        while True:
            parts = list(self._declarations())
            try:
                return Engine.from_source(name, "".join(text for text, _ in parts), None)
            except InputError as error:
                group = _culprits(parts, str(error))
                if not group and self._has_witnesses:
                    raise
                if not group:
                    self._has_witnesses = True
                    continue
                if group <= self._assumed:
                    self._defined -= group
                    words = ", ".join(sorted(self.problem.symbol[each].word for each in group))
                    self.notes.append(
                        f"`{words}` is opaque, since the engine refuses its equations"
                    )
                self._assumed |= group

    def _declarations(self) -> Iterator[tuple[str, set[str]]]:
        """Each text, with the functions that it defines."""
        problem = self.problem
        used = self._words()
        yield "data bool { false. true. }\n", set()
        if used & _INTEGER_WORDS:
            yield "integers.\n", set()
        for sort in problem.sorts:
            if sort.constructors is None:
                yield f"{sort.name} : type.\n", set()
                if self._has_witnesses:
                    yield f"some_{sort.name} : {sort.name}.\n", set()
        datatypes = {sort.name: sort.constructors for sort in problem.sorts if sort.constructors}
        for group in _groups(datatypes, problem.fields_of):
            texts = (f"{name} {{ {self._constructors(datatypes[name])} }}" for name in group)
            yield f"data {' and '.join(texts)}\n", set()
        for name, rest in _CONNECTIVES.items():
            if name in used:
                yield f"function {name} : {rest}\n", set()
        for symbol in problem.symbols:
            if symbol.name not in self._defined and symbol.kind not in ("constructor", "builtIn"):
                yield f"{_typed(symbol)}.\n", set()
        defined = [each.name for each in problem.symbols if each.name in self._defined]
        for group in _groups(defined, lambda name: problem.symbol[name].mentions()):
            keyword = "assumed function" if group[0] in self._assumed else "function"
            texts = (self._function(problem.symbol[name]) for name in group)
            yield f"\n{keyword} {' and '.join(texts)}\n", set(group)

    def _words(self) -> set[str]:
        problem = self.problem
        claims = [*(claim for _, claim in problem.goals), *(it.statement for it in problem.known)]
        words = {word for claim in claims for word in re.split(r"[\s()\[\]]", str(claim))}
        for symbol in problem.symbols:
            words.update(symbol.mentions(), *map(leaves, symbol.sorts))
        return words

    def _constructors(self, names: Sequence[str]) -> str:
        fields = ([name, *map(sort_text, self.problem.symbol[name].sorts[:-1])] for name in names)
        return " ".join(f"{' '.join(each)}." for each in fields)

    def _function(self, symbol: Symbol) -> str:
        if symbol.kind == "same":
            lines = [f"({symbol.name} 'x 'y) = true iff (= 'x 'y)"]
        elif test := symbol.test:
            call = _call(symbol.name, test.arguments)
            lines = [f"{call} = {TRUE if test.value else FALSE} iff {test.statement}"]
        else:
            lines = [_branch_text(symbol.name, each) for each in self.branches[symbol.name]]
        body = "".join(f"  {line}.\n" for line in lines)
        return f"{_typed(symbol)} {{\n{body}}}"


def with_premises(theory: Theory, premises: Iterable[Theorem]) -> Theory:
    rules = theory
    for each in premises:
        # It may speak of a function that an earlier turn had, and this one has not.
        with suppress(InputError):
            rules = extended(rules, each.name, each.statement) or rules
    return Theory(theory.name, rules.engine)


def tidied(claim: Claim) -> Claim:
    return claim.without_idle_variables().renamed(_short_names(claim.all_variables()))


def _short_names(variables: Iterable[str]) -> dict[str, str]:
    """Without the numbers that keep them apart, where none is needed."""
    names, seen = {}, Counter[str]()
    for variable in dict.fromkeys(variables):
        stem = variable.partition("_")[0]
        seen[stem] += 1
        names[variable] = stem if seen[stem] == 1 else f"{stem}_{seen[stem]}"
    return names


def _is_associativity(known: Known) -> bool:
    """Commutativity seems to make it redundant, but rewriting needs both."""
    claim = known.statement
    left, right = (sorted(leaves(side)) for side in (claim.left, claim.right))
    return (
        left == right
        and claim.left != claim.right
        and len(claim.symbols()) == 1
        and not claim.hypotheses
    )


def _typed(symbol: Symbol) -> str:
    return f"{symbol.name} : {sort_text(function_sort(symbol.sorts))}"


def _call(name: str, arguments: Sequence[object]) -> str:
    return f"({name} {' '.join(map(str, arguments))})" if arguments else name


def _branch_text(name: str, branch: Branch) -> str:
    names = _short_names(variables_of(branch))
    patterns, value = (
        [text_of(replaced(each, names)) for each in branch.patterns],
        text_of(replaced(branch.value, names)),
    )
    guards = (" = ".join(text_of(replaced(side, names)) for side in it) for it in branch.guards)
    condition = f" if {', '.join(guards)}" if branch.guards else ""
    return f"{_call(name, patterns)} = {value}{condition}"


def _groups(names: Iterable[str], needs: Callable[[str], Iterable[str]]) -> list[list[str]]:
    """Those that need each other together, and each group after those that it needs."""
    order = list(names)
    direct = {name: [each for each in needs(name) if each in order] for name in order}
    reach = {name: _reach(name, direct) for name in order}
    group = {a: tuple(b for b in order if b in reach[a] and a in reach[b]) for a in order}
    sorter = TopologicalSorter[tuple[str, ...]]()
    for name in order:
        sorter.add(group[name], *(group[it] for it in direct[name] if it not in group[name]))
    return [list(each) for each in sorter.static_order()]


def _reach(start: str, direct: Mapping[str, list[str]]) -> set[str]:
    found, waiting = {start}, [start]
    for name in waiting:
        waiting += (new := set(direct[name]) - found)
        found |= new
    return found


def _culprits(parts: Sequence[tuple[str, set[str]]], error: str) -> set[str]:
    """The functions that are defined at the line of the error."""
    place = re.search(r":(\d+):\d+", error)
    line = int(place[1]) if place else 0
    for text, functions in parts:
        if (line := line - text.count("\n")) <= 0:
            return functions
    return set()
