"""The engine's counterexample in Lean's syntax, once Lean has confirmed it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

from lemmata.envs.backend import Rejected
from lemmata.lean.place import TRIAL_HEARTBEATS, Place
from lemmata.lean.problem import Problem
from lemmata.lean.statements import Claim
from lemmata.logic.trees import Tree

_TOKEN = re.compile(r"[()\[\],=]|[^\s()\[\],=]+")
_ENDS = (",", "]", ")", "=", "")


def confirmed(
    place: Place, problem: Problem, goal: Claim, names: Mapping[str, str], evidence: str
) -> str | None:
    """`names` takes the variables of `goal` and of `evidence` to those of the problem."""
    reached = problem.reached(goal.symbols())
    own = dict.fromkeys(it.constant for it in reached if it.kind == "constant" and it.constant)
    cited = f"[{', '.join(each or '' for each in own)}]"
    tactics = ["decide +kernel", f"simp {cited}", f"grind {cited}"]
    # A value that is too long to print is cut short, and then does not parse.
    with suppress(Rejected, KeyError, IndexError):
        values = _Reader(problem, evidence).values(dict(goal.variables))
        shown = place.ask(
            list[tuple[str, str]] | None,  # type: ignore[arg-type]
            "falsify",
            values=[(names[variable], text) for variable, text in values.items()],
            tactics=tactics,
            heartbeats=TRIAL_HEARTBEATS,
        )
        if shown is not None:
            return ", ".join(f"{name} := {value}" for name, value in shown) or "it is false"
    return None


class _Reader:
    """Of `xs = [Z], f Z = S Z`, and so on."""

    def __init__(self, problem: Problem, evidence: str) -> None:
        self._problem = problem
        assignments = evidence.splitlines()[0].partition(" is false for ")[2]
        self._tokens = deque([*_TOKEN.findall(assignments), ""])

    def values(self, sorts: Mapping[str, Tree]) -> dict[str, str]:
        tables: dict[str, list[tuple[list[str], str]]] = {}
        while self._tokens and (name := self._tokens.popleft()):
            sort, keys = sorts[variable := f"'{name.lstrip(chr(39))}"], []
            while not isinstance(sort, str):
                keys.append(self._atom(sort[1]))
                sort = sort[2]
            self._tokens.popleft()
            tables.setdefault(variable, []).append((keys, self._value(sort)))
            self._tokens.popleft()
        return {variable: _function(rows) for variable, rows in tables.items()}

    def _value(self, sort: Tree) -> str:
        symbol = self._problem.symbol.get(self._tokens[0])
        if symbol is None or symbol.kind != "constructor":
            return self._atom(sort)
        self._tokens.popleft()
        return self._made(symbol.name, [self._atom(each) for each in symbol.sorts[:-1]])

    def _atom(self, sort: Tree) -> str:
        token = self._tokens.popleft()
        if token == "(":
            value = self._value(sort)
            self._tokens.popleft()
            return value
        if token == "[":
            return self._list(str(sort))
        if token in self._problem.symbol:
            return self._made(token, [])
        stem, _, number = token.partition("#")
        if number:
            letter = chr(ord("a") + int(number))
            quoted = {"String": f'"{letter}"', "Char": f"'{letter}'"}
            return quoted.get(self._problem.sort[stem].head, number)
        return f"({token})" if token.startswith("-") else token

    def _list(self, sort: str) -> str:
        symbols = [self._problem.symbol[it] for it in self._problem.sort[sort].constructors or []]
        nil, cons = sorted(symbols, key=lambda each: len(each.sorts))
        items = []
        while self._tokens[0] != "]":
            items.append(self._value(cons.sorts[0]))
            if self._tokens[0] == ",":
                self._tokens.popleft()
        self._tokens.popleft()
        if self._problem.sort[sort].head == "List":
            return f"[{', '.join(items)}]"
        text = self._made(nil.name, [])
        for item in reversed(items):
            text = self._made(cons.name, [item, text])
        return text

    def _made(self, constructor: str, fields: list[str]) -> str:
        symbol = self._problem.symbol[constructor]
        if self._problem.sort[symbol.sorts[-1]].head == "Nat":
            return str(int(fields[0]) + 1) if fields else "0"
        return f"({symbol.constant} {' '.join(fields)})" if fields else str(symbol.constant)


def _function(rows: list[tuple[list[str], str]]) -> str:
    """Its last value is also that of all other arguments."""
    *others, (keys, usual) = rows
    blanks = ["_"] * len(keys)
    arms = [f"| {', '.join(given)} => {value} " for given, value in others if value != usual]
    if arms:
        return f"fun {''.join(arms)}| {', '.join(blanks)} => {usual}"
    return f"fun {' '.join(blanks)} => {usual}" if keys else usual
