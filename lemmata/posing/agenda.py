"""Conjectures that wait for a search: those that failed searches suggest, and those that failed."""

from collections import Counter
from collections.abc import Callable, Container, Iterable

import msgspec

from lemmata.logic.statement import Statement

# Of each kind, the smallest so many are kept.
_CAPACITY = 400
# Each failure counts as this many more symbols.
_SIZE_PER_FAILURE = 2
Reader = Callable[[str], Statement]


class Failure(msgspec.Struct, array_like=True):
    count: int
    # When it last failed: the iteration, and how many lemmas there had been.
    iteration: int
    lemmas: int


class Agenda(msgspec.Struct):
    # How often each was suggested.
    suggested: dict[str, int] = {}
    failed: dict[str, Failure] = {}

    def suggest(self, statements: Iterable[str]) -> None:
        for statement, count in Counter(statements).items():
            if statement not in self.failed:
                self.suggested[statement] = self.suggested.get(statement, 0) + count

    def note_failure(self, statement: str, iteration: int, lemmas: int) -> None:
        earlier = self.failed[statement].count if statement in self.failed else 0
        self.failed[statement] = Failure(earlier + 1, iteration, lemmas)
        self.suggested.pop(statement, None)

    def restate(self, generalisations: Callable[[list[str]], list[str | None]]) -> None:
        """Puts each statement in the form that is left to prove, and drops it if none is."""
        statements = [*self.failed, *self.suggested]
        forms = dict(zip(statements, generalisations(statements), strict=True))
        failed, suggested = self.failed, self.suggested
        self.failed, self.suggested = {}, {}
        for statement, failure in failed.items():
            if form := forms[statement]:
                self.failed.setdefault(form, failure)
        for statement, count in suggested.items():
            if (form := forms[statement]) and form not in self.failed:
                self.suggested[form] = self.suggested.get(form, 0) + count

    def tidy(self, proved: Container[str], read: Reader) -> None:
        suggested = [each for each in self.suggestions(read) if each not in proved]
        failed = [
            each
            for each in sorted(self.failed, key=lambda each: self._weight(each, read))
            if each not in proved
        ]
        self.suggested = {each: self.suggested[each] for each in suggested[:_CAPACITY]}
        self.failed = {each: self.failed[each] for each in failed[:_CAPACITY]}

    def suggestions(self, read: Reader) -> list[str]:
        """The smallest and most wanted first."""
        return sorted(self.suggested, key=lambda s: (_size(read(s)) - min(self.suggested[s], 4), s))

    def retries(self, iteration: int, lemmas: int, read: Reader) -> list[str]:
        """Smallest first. Without new lemmas the wait doubles, while the policy learns."""
        due = [
            statement
            for statement, last in self.failed.items()
            if lemmas > last.lemmas or (iteration - last.iteration).bit_length() >= last.count
        ]
        return sorted(due, key=lambda each: self._weight(each, read))

    def _weight(self, statement: str, read: Reader) -> tuple[float, str]:
        return _size(read(statement)) + _SIZE_PER_FAILURE * self.failed[statement].count, statement


def _size(statement: Statement) -> float:
    """A lemma with a hypothesis is of use less often."""
    return statement.size * (1.5 if statement.hypotheses else 1)
