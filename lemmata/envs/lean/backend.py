"""Lean's side of an environment."""

from collections.abc import Sequence
from dataclasses import replace

from lemmata.envs.lean.client import (
    LeanClient,
    Outline,
    Source,
    allowed_axioms,
)
from lemmata.envs.lean.text import with_plain_blanks
from lemmata.envs.problem import FileTheorem, Problem, find_theorem
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goal, Goals, Premise
from lemmata.envs.retrieval import Candidate, Index
from lemmata.envs.settings import Retrieval


class LeanBackend:
    def __init__(self, memory_mb: int) -> None:
        self._client = LeanClient(memory_mb)
        # Each with what it was made from.
        self._imported: tuple[int, list[Candidate]] | None = None
        self._index: tuple[object, Index] | None = None

    def open(self, problem: Problem, timeout: float) -> Goals:
        source = self._client.load(problem, timeout)
        clock = Countdown(timeout)
        statement, place = problem.statement, None
        if statement is None:
            if all(each.name != problem.name for each in source.theorems):
                self._scan(source, problem.name, clock.left())
            place = find_theorem(problem, [each.name for each in source.theorems])
        request = {"source": source.number, "statement": statement, "theorem": place}
        goals = self._client.ask(tuple[Goal, ...], clock.left(), "open", **request)
        self._header = "" if statement is None else problem.source
        self._axioms, self._context = allowed_axioms(problem.axioms), (source.number, place)
        return goals

    def run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        texts = [with_plain_blanks(tactic) for tactic in tactics]
        return self._client.ask(
            tuple[Goal, ...], timeout, "run", depth=depth, tactics=texts, axioms=self._axioms
        )

    def moves(self, depth: int) -> list[tuple[str, bool]]:
        return []

    def retrieve(
        self, depth: int, query: str | None, options: Retrieval, timeout: float
    ) -> tuple[Premise, ...]:
        ask, key = self._client.ask, (self._context, options)
        if self._index is None or self._index[0] != key:
            self._index = key, Index(self._candidates(options.local_only, timeout), options)
        best = self._index[1].best(query or ask(str, timeout, "keywords", depth=depth))
        names, values = [each.name for each, _ in best], options.print_definitions
        texts = ask(list[tuple[str, str | None]], timeout, "describe", names=names, values=values)
        return tuple(
            Premise(each.name, each.kind, statement, body, score)
            for (each, score), (statement, body) in zip(best, texts, strict=True)
        )

    def dump(self, tactics: Sequence[str], timeout: float) -> str:
        proved = self._client.ask(str, timeout, "dump")
        return f"{self._header.rstrip()}\n\n{proved}" if self._header.strip() else proved

    def theorems(self, file: Problem, timeout: float) -> list[FileTheorem]:
        source = self._client.load(file, timeout)
        self._scan(source, None, timeout)
        return [
            FileTheorem(each.name, replace(file, name=each.name), each.statement, each.tactics)
            for each in source.theorems
        ]

    def close(self) -> None:
        self._client.close()

    def _scan(self, source: Source, name: str | None, timeout: float) -> None:
        known = len(source.theorems)
        source.theorems += self._client.ask(
            list[Outline], timeout, "scan", source=source.number, name=name, known=known
        )

    def _candidates(self, local_only: bool, timeout: float) -> list[Candidate]:
        def listed(local: bool) -> list[Candidate]:
            rows = self._client.ask(list[tuple[str, bool, str]], timeout, "premises", local=local)
            return [Candidate(name, is_theorem, local, words) for name, is_theorem, words in rows]

        if local_only:
            return listed(True)
        if self._imported is None or self._imported[0] != self._client.generation:
            self._imported = self._client.generation, listed(False)
        return listed(True) + self._imported[1]
