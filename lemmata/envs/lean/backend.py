"""Lean's side of an environment."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from lemmata.envs.lean.client import (
    LeanClient,
    Outline,
    Source,
    allowed_axioms,
)
from lemmata.envs.lean.text import as_theorem, laid_out
from lemmata.envs.problem import FileTheorem, Problem, find_theorem
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goal, Goals, Premise
from lemmata.envs.retrieval import Candidate, Index
from lemmata.envs.settings import Retrieval


class _Opened(msgspec.Struct):
    goals: Goals
    proof_start: int


class LeanBackend:
    def __init__(self, memory_mb: int) -> None:
        self._client = LeanClient(memory_mb)
        # Each with what it was made from.
        self._imported: tuple[int, list[Candidate]] | None = None
        self._index: tuple[object, Index] | None = None

    def open(self, problem: Problem, timeout: float) -> Goals:
        source = self._client.load(problem, timeout)
        clock = Countdown(timeout)
        statement = None if problem.statement is None else as_theorem(problem.statement)
        place = None
        if statement is None:
            if all(each.name != problem.name for each in source.theorems):
                self._scan(source, problem.name, clock.left())
            place = find_theorem(problem, [each.name for each in source.theorems])
        opened = self._client.ask(
            _Opened, clock.left(), "open", source=source.number, statement=statement, theorem=place
        )
        self._problem, self._statement, self._proof_start = problem, statement, opened.proof_start
        self._axioms, self._context = allowed_axioms(problem.axioms), (source.number, place)
        return opened.goals

    def run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        texts = [laid_out(tactic) for tactic in tactics]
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
        steps = [laid_out(tactic) for tactic in tactics]
        if not self._client.ask(bool, timeout, "can_stack", steps=steps):
            steps = [f"(\n{textwrap.indent(step, '  ')}\n)" for step in steps]
        if self._statement is None:
            before = self._problem.source.encode()[: self._proof_start].decode()
        else:
            head = f"{self._statement}\n".encode()[: self._proof_start].decode()
            before = f"{self._problem.source.rstrip()}\n\n{head}".lstrip()
        last_line = before.rstrip().rpartition("\n")[2]
        gap = "\n  " if "--" in last_line else " "
        proof = textwrap.indent("\n".join(steps), "  ")
        return f"{before.rstrip()}{gap}:= by\n{proof}\n"

    def theorems(self, file: Problem, timeout: float) -> list[FileTheorem]:
        source, text = self._client.load(file, timeout), file.source.encode()
        self._scan(source, None, timeout)

        def tactic(start: int, end: int) -> str:
            column = len(text[text.rfind(b"\n", 0, start) + 1 : start].decode())
            return laid_out(" " * column + text[start:end].decode())

        return [
            FileTheorem(
                each.name,
                replace(file, name=each.name),
                text[each.start : each.proof_start].decode().strip(),
                None if each.tactics is None else tuple(tactic(*span) for span in each.tactics),
            )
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
