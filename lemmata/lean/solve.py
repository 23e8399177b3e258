"""`solve` for a Lean file.

Each pass goes through the file in order, and gives every open theorem a turn that is longer than
its last. A theorem sees just what precedes it, with the proofs and lemmas that are put in so far.
"""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.aim.solution import Solution
from lemmata.aim.solve import Terms
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.lean.attempt import Clock, Outcome, glance, take_turn
from lemmata.lean.document import Command, Document, OpenTheorem
from lemmata.lean.place import Lemma, Tactics, cited_lemmas
from lemmata.lean.site import PENDING, Site, Style, objection
from lemmata.lean.source import Edit, Edited, Hole
from lemmata.logic.scripts import Theorem
from lemmata.prover.results import Proof, Stop


@dataclass(frozen=True)
class LeanSolution(Solution):
    """Its statement, proof, lemmas and counterexample are Lean text."""

    lemma_sources: list[str] = field(default_factory=list, repr=False)
    # `short` or `literal` for a proof of the engine, `refused` if Lean took neither, and `lean` for
    # one that Lean's automation found when the engine had none.
    rendering: str | None = None

    def lemma_texts(self) -> list[str]:
        return self.lemma_sources

    def further_fields(self) -> dict[str, object]:
        return {"notes": self.notes, "rendering": self.rendering}


class SolvedFile(NamedTuple):
    solutions: list[LeanSolution]
    edited: Edited


@dataclass
class _Goal:
    theorem: OpenTheorem
    style: Style
    # One for each `sorry`.
    outcomes: list[Outcome]
    error: str | None
    seconds: float = 0.0

    def proofs(self) -> list[Tactics]:
        """None until every `sorry` has one."""
        found = [each.proof for each in self.outcomes if each.proof]
        return found if len(found) == len(self.outcomes) else []

    def is_open(self) -> bool:
        is_lost = any(not it.is_open() and not it.proof for it in self.outcomes)
        return not (self.error or self.proofs() or is_lost)


def solve_lean(
    path: str, terms: Terms, report: Callable[[str], None] = lambda _: None
) -> SolvedFile:
    """`report` is told of the file's errors, and of progress."""
    with Document(path) as document:
        errors = document.errors()
        if not any(each.theorems for each in document.survey.commands):
            raise InputError(
                "\n".join([*errors, f"{path} has no theorem that is proved by `sorry`"])
            )
        for error in errors:
            report(f"error: {error}")
        return _Work(document, terms, report).run()


class _Work:
    def __init__(self, document: Document, terms: Terms, report: Callable[[str], None]) -> None:
        self._document, self._source = document, document.source
        self._terms, self._report, self._begun = terms, report, time.monotonic()
        commands = [each for each in document.survey.commands if each.theorems]
        self._goals = [(it, [self._goal(it, each) for each in it.theorems]) for it in commands]
        self._all = [goal for _, goals in self._goals for goal in goals]

    def run(self) -> SolvedFile:
        with suppress(ProverLost):
            self._refute()
        # The last pass only checks the file as it will be written.
        while True:
            is_last = self._seconds_left() <= 0 or not any(map(_Goal.is_open, self._all))
            try:
                self._pass()
            except ProverLost as loss:
                if is_last:
                    raise InputError(f"{self._document.path}: {loss}") from loss
                self._report(f"warning: {self._document.path}: {loss}; starting it again")
                self._document.restart()
            if is_last:
                break
        edits = [edit for command, goals in self._goals for edit in self._edits(command, goals)]
        return SolvedFile([*map(self._solution, self._all)], self._source.edited(edits))

    def _seconds_left(self) -> float:
        if self._terms.cancelled.is_set():
            return -math.inf
        return self._begun + self._terms.timeout - time.monotonic()

    def _goal(self, command: Command, theorem: OpenTheorem) -> _Goal:
        source = self._source
        outer = source.between(command.start, theorem.start)
        style = Style(
            ("" if re.search(r"\bmutual\b", outer) else outer) + "private " * theorem.is_private,
            "".join(theorem.written.rpartition(".")[:2]),
            source.margin_at(command.start),
            source.between(*theorem.statement),
        )
        error = self._document.described(command.errors[0]) if command.errors else None
        return _Goal(theorem, style, [Outcome() for _ in theorem.holes], error)

    def _refute(self) -> None:
        """A glance at every theorem, so that no false one waits for the proofs before it."""
        for command, goals in self._goals:
            for goal in filter(_Goal.is_open, goals):
                self._work_on(command.state, command, goal, glance)

    def _pass(self) -> None:
        document = self._document
        first = next(each for each in document.survey.commands if each.theorems)
        state, place = first.state, self._start(first)
        for command, goals in self._goals:
            state = document.after(state, self._source.between(place, self._start(command)))
            for goal in goals:
                if goal.is_open():
                    later = sum(each.is_open() for each in self._all[self._all.index(goal) :])
                    clock = Clock(self._terms, self._seconds_left, 1 / later)
                    self._work_on(state, command, goal, partial(take_turn, clock))
            state, place = self._checked(state, command, goals), command.stop

    def _start(self, command: Command) -> int:
        return self._source.paragraph_start(command.after, command.start)

    def _work_on(
        self, state: int, command: Command, goal: _Goal, work: Callable[[Site, Outcome], None]
    ) -> None:
        for hole, outcome in zip(goal.theorem.holes, goal.outcomes, strict=True):
            if not outcome.is_open() or self._seconds_left() <= 0:
                continue
            start = self._start(command)
            try:
                self._document.focus(
                    state, self._source.between(start, command.stop), hole.start - start
                )
            except Rejected as refusal:
                goal.error = f"{self._document.path}:{self._source.line_at(hole.start)}: {refusal}"
                return
            proofs = [it.proof for each in self._all for it in each.outcomes if it.proof]
            site = Site(
                self._document,
                state,
                goal.style,
                goal.theorem.written,
                partial(self._trial_text, command, goal, hole),
                {lemma.name for lemma in cited_lemmas(proofs)},
            )
            try:
                work(site, outcome)
            except ProverLost as loss:
                # It would happen again, and keep the later theorems from their turn.
                outcome.notes.append(str(loss))
                outcome.is_hopeless = True
                raise
            goal.seconds = time.monotonic() - self._begun
        if len(self._all) > 1 and not goal.is_open():
            self._report(
                f"{self._document.path}: {goal.theorem.name}: {self._solution(goal).status}"
            )

    def _filling(self, goal: _Goal, hole: Hole, proof: str) -> Edit:
        margin = self._source.margin_at(goal.theorem.start) if goal.theorem.is_whole else None
        return self._source.filling(hole, margin, proof)

    def _trial_text(self, command: Command, goal: _Goal, hole: Hole, proof: str) -> str:
        others = [it for theorem in command.theorems for it in theorem.holes if it != hole]
        edits = [Edit(it.start, it.stop, "exact " * it.is_tactic + PENDING) for it in others]
        edits.append(self._filling(goal, hole, proof))
        return self._source.between(self._start(command), command.stop, edits)

    def _fillings(self, goals: Sequence[_Goal]) -> list[Edit]:
        return [
            self._filling(goal, hole, proof.text)
            for goal in goals
            for hole, proof in zip(goal.theorem.holes, goal.proofs(), strict=False)
        ]

    def _edits(self, command: Command, goals: Sequence[_Goal]) -> list[Edit]:
        lemmas = "".join(goal.style.theorems(_lemmas(goal)) for goal in goals)
        start = self._start(command)
        lead = "\n" if lemmas and self._source.before_in_line(start) else ""
        return [Edit(start, start, lead + lemmas), *self._fillings(goals)]

    def _checked(self, state: int, command: Command, goals: Sequence[_Goal]) -> int:
        """The state after the command as it now is. A proof that fails there is dropped."""
        document, before = self._document, state
        for goal in goals:
            for lemma in _lemmas(goal):
                state = document.after(state, goal.style.theorem(lemma))
        text = self._source.between(self._start(command), command.stop, self._fillings(goals))
        for goal in filter(_Goal.proofs, goals):
            if why := objection(document.extend(state, text, goal.theorem.written)):
                note = f"Lean refuses the finished proof: {why}"
                goal.outcomes = [
                    Outcome(notes=[note], turns=it.turns, was_found=it.was_found)
                    for it in goal.outcomes
                ]
                return self._checked(before, command, goals)
        return document.after(state, text, goals[-1].theorem.written)

    def _solution(self, goal: _Goal) -> LeanSolution:
        theorem, proofs, lemmas = goal.theorem, goal.proofs(), _lemmas(goal)
        statement = " ".join(self._source.between(*theorem.statement).split()).removeprefix(": ")
        notes = [note for each in goal.outcomes for note in each.notes]
        evidence = next(filter(None, (each.counterexample for each in goal.outcomes)), None)
        if evidence and not theorem.is_whole:
            notes, evidence = [*notes, f"the goal at a `sorry` is false for {evidence}"], None
        stop: Stop = "out_of_time" if goal.is_open() else "exhausted"
        lines = [line for proof in proofs for line in proof.text.splitlines()]
        return LeanSolution(
            statement,
            "error" if goal.error else "proved" if proofs else "refuted" if evidence else stop,
            sum(each.expansions for each in goal.outcomes),
            goal.seconds,
            error=goal.error,
            counterexample=evidence,
            found=Proof(statement, [*lines], [], 0, [it.name for it in lemmas]) if proofs else None,
            name=theorem.name,
            file=self._document.path,
            lemmas=[each.statement for each in lemmas],
            lemma_proofs=[
                Theorem(it.name, it.statement, [*it.proof.text.splitlines()]) for it in lemmas
            ],
            stuck=[text for each in goal.outcomes if not each.proof for text in each.stuck],
            notes=list(dict.fromkeys(notes)),
            lemma_sources=[f"{goal.style.theorem(each)}\n" for each in lemmas],
            rendering=_rendering(goal),
        )


def _lemmas(goal: _Goal) -> list[Lemma]:
    return cited_lemmas(goal.proofs())


def _rendering(goal: _Goal) -> str | None:
    was_found = any(each.was_found for each in goal.outcomes)
    if not goal.proofs():
        return "refused" if any(it.was_found and not it.proof for it in goal.outcomes) else None
    proofs = [*goal.proofs(), *(each.proof for each in _lemmas(goal))]
    return "literal" if any(it.is_literal for it in proofs) else "short" if was_found else "lean"
