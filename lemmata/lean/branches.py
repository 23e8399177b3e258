"""From equations with `match` and `if` to Peano's branches, which may not overlap.

Lean takes the first row that fits. So the subjects are split, a constructor at a time, until it is
plain which row that is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from lemmata.lean.problem import Problem, Symbol
from lemmata.lean.statements import FALSE, TRUE, arguments_of, head_of
from lemmata.logic.trees import Tree, is_variable, leaves

_MAX_BRANCHES = 2000


class Unreadable(Exception):
    """A definition has no form in Peano."""


class Branch(NamedTuple):
    patterns: tuple[Tree, ...]
    # Each term with the pattern that it must fit.
    guards: tuple[tuple[Tree, Tree], ...]
    value: Any


@dataclass(frozen=True)
class _Cases:
    subjects: tuple[Any, ...]
    rows: tuple[tuple[tuple[Any, ...], Any], ...]


@dataclass(frozen=True)
class _Literal:
    """A pattern that fits what the test `same` finds equal to `value`."""

    same: str
    value: Tree


@dataclass(frozen=True)
class _Awaited:
    """What must be split before a row is known to fit, and a constructor of its sort."""

    term: Tree
    constructor: str


def branches_of(problem: Problem, symbol: Symbol) -> list[Branch]:
    splitter, found = _Splitter(problem), list[Branch]()
    for patterns, value in symbol.equations:
        if not all(map(splitter.is_pattern, heads := tuple(map(_read, patterns)))):
            raise Unreadable("a pattern that is not made of constructors")
        for branch in splitter.expand(Branch(heads, (), _read(value))):
            found.append(branch)
            if len(found) > _MAX_BRANCHES:
                raise Unreadable(f"the limit of {_MAX_BRANCHES} cases")
    return found


def _read(part: Any) -> Any:
    if isinstance(part, str):
        return part
    if isinstance(part, list):
        return tuple(map(_read, part))
    if "same" in part:
        return _Literal(part["same"], _read(part["value"]))
    return _Cases(_read(part["subjects"]), _read(part["rows"]))


def _rewritten(term: Any, rule: Callable[[Any], Any]) -> Any:
    """Outermost first. `rule` gives None for what it leaves to its parts."""
    if (new := rule(term)) is not None:
        return new
    if isinstance(term, _Cases):
        rows = tuple((patterns, _rewritten(value, rule)) for patterns, value in term.rows)
        return _Cases(tuple(_rewritten(each, rule) for each in term.subjects), rows)
    if isinstance(term, str):
        return term
    head, *arguments = (_rewritten(part, rule) for part in term)
    return _evaluated((head, *arguments) if isinstance(head, str) else (*head, *arguments))


def _evaluated(call: tuple[Any, ...]) -> Any:
    if call[0] == "not" and call[1] in (TRUE, FALSE):
        return FALSE if call[1] == TRUE else TRUE
    if call[0] in ("and", "or") and call[1] in (TRUE, FALSE):
        return call[2] if (call[1] == TRUE) == (call[0] == "and") else call[1]
    if call[0] in ("and", "or") and call[2] == (TRUE if call[0] == "and" else FALSE):
        return call[1]
    return call


def _put(term: Any, values: Mapping[Any, Any]) -> Any:
    return _rewritten(term, values.get)


def _first_cases(term: Any) -> _Cases | None:
    """The first whose subjects have none."""
    if isinstance(term, str):
        return None
    parts = term.subjects if isinstance(term, _Cases) else term
    inner = next(filter(None, map(_first_cases, parts)), None)
    return inner or (term if isinstance(term, _Cases) else None)


class _Splitter:
    def __init__(self, problem: Problem) -> None:
        self._fields = {TRUE: 0, FALSE: 0}
        self._siblings: dict[str, Sequence[str]] = dict.fromkeys(self._fields, (TRUE, FALSE))
        for sort in problem.sorts:
            for name in sort.constructors or []:
                self._fields[name] = len(problem.symbol[name].sorts) - 1
                self._siblings[name] = sort.constructors or []
        self._numbers = count()

    def is_pattern(self, term: Any) -> bool:
        if isinstance(term, _Cases | _Literal):
            return False
        is_made = head_of(term) in self._fields and all(map(self.is_pattern, arguments_of(term)))
        return is_made or is_variable(term)

    def expand(self, branch: Branch) -> Iterator[Branch]:
        while cases := _first_cases(branch.value):
            chosen = self._row(cases, dict(branch.guards))
            if chosen is None:
                return
            if isinstance(chosen, _Awaited):
                for constructor in self._siblings[chosen.constructor]:
                    yield from self.expand(self._refined(branch, chosen.term, constructor))
                return
            branch = branch._replace(value=_put(branch.value, {cases: chosen}))
        yield branch

    def _row(self, cases: _Cases, known: Mapping[Tree, Tree]) -> Any:
        """The value of the first row that fits, or what that awaits, or None if there is none."""
        for patterns, value in cases.rows:
            values: dict[Tree, Tree] = {}
            awaited: list[_Awaited] = []
            pairs = zip(patterns, cases.subjects, strict=True)
            if all(self._may_fit(*pair, known, values, awaited) for pair in pairs):
                return awaited[0] if awaited else _put(value, values)
        return None

    def _may_fit(
        self,
        pattern: Any,
        term: Tree,
        known: Mapping[Tree, Tree],
        values: dict[Tree, Tree],
        awaited: list[_Awaited],
    ) -> bool:
        if isinstance(pattern, _Literal):
            pattern, term = TRUE, (pattern.same, term, pattern.value)
        if is_variable(pattern):
            values[pattern] = term
            return True
        if head_of(pattern) not in self._fields:
            raise Unreadable("a pattern that is not made of constructors")
        term = _put(term, known) if head_of(term) in ("not", "and", "or") else known.get(term, term)
        if head_of(term) not in self._fields:
            while head_of(term) in ("not", "and", "or"):
                term = term[1]
            awaited.append(_Awaited(term, head_of(pattern)))
            return True
        pairs = zip(arguments_of(pattern), arguments_of(term), strict=True)
        return head_of(pattern) == head_of(term) and all(
            self._may_fit(*pair, known, values, awaited) for pair in pairs
        )

    def _refined(self, branch: Branch, term: Tree, constructor: str) -> Branch:
        fields = (f"'y_n{next(self._numbers)}" for _ in range(self._fields[constructor]))
        made: Tree = (constructor, *fields) if self._fields[constructor] else constructor
        if not is_variable(term):
            return branch._replace(guards=(*branch.guards, (term, made)))
        values = {term: made}
        return Branch(
            tuple(_put(each, values) for each in branch.patterns),
            tuple((_put(test, values), _put(fit, values)) for test, fit in branch.guards),
            _put(branch.value, values),
        )


def variables_of(branch: Branch) -> list[str]:
    bound = (*branch.patterns, *(fit for _, fit in branch.guards))
    return [leaf for each in bound for leaf in leaves(each) if is_variable(leaf)]
