"""Peano as a backend, in this process. The engine bounds each step's work, so none is endless."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lemmata._peano import Attempt, CheckedFile, Engine, InputError
from lemmata.envs.backend import Rejected
from lemmata.envs.problem import FileTheorem, Problem, find_theorem
from lemmata.envs.records import Goal, Goals, Hypothesis, Premise
from lemmata.envs.retrieval import Candidate, Index
from lemmata.envs.settings import Retrieval
from lemmata.logic.theory import Theory
from lemmata.prover.settings import Tuning

# The moves on offer are the small steps of a search. Big steps may be typed.
_MOVES = Tuning(big_steps=False).to_json()

# These leave out what a script must spell out, and stand for the one move that fits.
_SHORT_STEP = re.compile(r"(?:intro|apply\s+[^\s.]+)\s*\.")
_MOVES_SHOWN = 8


class _Outline(NamedTuple):
    name: str
    start: int
    end: int
    statement: str
    steps: list[str]
    is_proved: bool


class PeanoBackend:
    def __init__(self, _memory_mb: int) -> None:
        self._index: Index | None = None

    def open(self, problem: Problem, timeout: float) -> Goals:
        self._problem, self._index = problem, None
        if problem.file is None:
            engine, self._statement = theory_of(problem).engine, problem.statement or ""
        else:
            outlines = _checked(problem.file, problem.source)[1]
            self._place = find_theorem(problem, [each.name for each in outlines])
            engine = _engine_before(problem.file, problem.source, self._place)
            self._statement = outlines[self._place].statement
            if not self._statement:
                raise InputError(
                    f"`{problem.name}` does not parse: see lemmata check {problem.file}"
                )
        self._engine, self._attempt = engine, Attempt(engine, self._statement, _MOVES)
        return _goals(self._attempt.goals())

    def run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        steps = [_with_period(tactic) for tactic in tactics]
        while True:
            self._attempt.rewind(depth)
            try:
                return _goals(self._attempt.run(steps))
            except InputError as error:
                if not self._spell_out(depth, steps):
                    raise Rejected(str(error)) from None

    def moves(self, depth: int) -> list[tuple[str, bool]]:
        self._attempt.rewind(depth)
        return self._attempt.moves()

    def retrieve(
        self, depth: int, query: str | None, options: Retrieval, timeout: float
    ) -> tuple[Premise, ...]:
        if self._index is None or self._index.options != options:
            declared = self._attempt.declarations()
            self._bodies = {name: value for name, *_, value in declared}
            candidates = [
                Candidate(n, proof, not built_in, t) for n, proof, built_in, t, _ in declared
            ]
            self._index = Index(candidates, options)
        self._attempt.rewind(depth)
        best = self._index.best(query or " ".join(map(str, _goals(self._attempt.goals())[:1])))
        bodies = self._bodies if options.print_definitions else {}
        return tuple(
            Premise(c.name, c.kind, c.text, bodies.get(c.name), score) for c, score in best
        )

    def dump(self, tactics: Sequence[str], timeout: float) -> str:
        problem = self._problem
        if problem.file is None:
            names = (f"goal{number or ''}" for number in range(len(problem.source) + 1))
            before, name = problem.source, next(n for n in names if not self._engine.declares(n))
        else:
            checked, outlines = _checked(problem.file, problem.source)
            name, kept = outlines[self._place].name, checked.source.encode()
            kept = kept[: outlines[self._place].start]
            # Unfinished theorems could not be cited, and would fail the file.
            for each in reversed(outlines[: self._place]):
                kept = kept if each.is_proved else kept[: each.start] + kept[each.end :]
            before = kept.decode()
        lines, level = [], 1
        for line in self._attempt.script():
            level -= line == "}"
            lines.append(f"{'    ' * level}{line}\n")
            level += line.endswith("{")
        statement = self._statement.strip().removesuffix(".")
        return f"{before.rstrip()}\n\ntheorem {name} : {statement} {{\n{''.join(lines)}}}\n"

    def theorems(self, file: Problem, timeout: float) -> list[FileTheorem]:
        return [
            FileTheorem(name, replace(file, name=name), statement, tuple(steps) or ("halt.",))
            for name, _, _, statement, steps, _ in _checked(file.file, file.source)[1]
        ]

    def close(self) -> None:
        self._index = None

    def _spell_out(self, depth: int, steps: list[str]) -> bool:
        """Completes the first step that fails, if it is a short one."""
        if not any(map(_SHORT_STEP.fullmatch, steps)):
            return False
        for place, step in enumerate(steps):
            try:
                self._attempt.run([step])
                continue
            except InputError:
                if not _SHORT_STEP.fullmatch(step):
                    return False
            start = "intro " if step.startswith("intro") else f"apply {step[5:-1].strip()}. "
            fitting = [move for move, _ in self._attempt.moves() if move.startswith(start)]
            if len(fitting) > 1:
                choices = "\n".join(fitting[:_MOVES_SHOWN])
                raise Rejected(f"{len(fitting)} moves fit `{step}`; write one out:\n{choices}")
            steps[place : place + 1] = fitting or [step]
            return bool(fitting)
        return False


def theory_of(problem: Problem) -> Theory:
    """What a Peano problem can see."""
    if problem.file is None:
        premises = list(problem.premises or ())
        return Theory.from_record(
            {"name": "theory", "source": problem.source, "premises": premises}
        )
    place = find_theorem(problem, [each.name for each in _checked(problem.file, problem.source)[1]])
    return Theory(problem.file.stem, _engine_before(problem.file, problem.source, place))


@lru_cache(maxsize=8)
def _checked(file: Path, source: str) -> tuple[CheckedFile, list[_Outline]]:
    checked = CheckedFile(file, source)
    return checked, [_Outline(*each) for each in checked.theorems()]


@lru_cache(maxsize=8)
def _engine_before(file: Path, source: str, place: int) -> Engine:
    return _checked(file, source)[0].before(place)


def _with_period(step: str) -> str:
    step = step.strip()
    return step if step.endswith((".", "}", "*/")) else f"{step}."


def _goals(goals: list[tuple[list[tuple[str, str, str | None]], str]]) -> Goals:
    return tuple(Goal(tuple([Hypothesis(*h) for h in context]), text) for context, text in goals)
