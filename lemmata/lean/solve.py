"""`solve` for a Lean file.

Each pass goes through the file in order, and gives every open theorem a turn that is longer than
its last. A theorem sees just what precedes it, with the proofs and lemmas that are put in so far.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.aim.solve import Terms
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.lean.attempt import Clock, Outcome, glance, take_turn
from lemmata.lean.document import Document
from lemmata.lean.goal import Goal, LeanSolution
from lemmata.lean.site import Site, objection, with_pending
from lemmata.lean.source import Edit, Edited


class SolvedFile(NamedTuple):
    solutions: list[LeanSolution]
    edited: Edited


def solve_lean(
    path: str, terms: Terms, report: Callable[[str], None] = lambda _: None
) -> SolvedFile:
    """`report` is told of the file's errors, and of progress."""
    try:
        with Document(path) as document:
            errors = document.errors()
            if not any(each.theorems for each in document.survey.commands):
                reason = f"{path} has no theorem that is proved by `sorry`"
                raise InputError("\n".join([*errors, reason]))
            for error in errors:
                report(f"error: {error}")
            for line in document.lines_of_other_sorries():
                report(f"note: {path}:{line}: this `sorry` is in no theorem's proof, so it stays")
            return _Work(document, terms, report).run()
    except ProverLost as loss:
        raise InputError(f"{path}: {loss}") from loss


class _Work:
    def __init__(self, document: Document, terms: Terms, report: Callable[[str], None]) -> None:
        self._document, self._source = document, document.source
        self._terms, self._report, self._begun = terms, report, time.monotonic()
        commands = [each for each in document.survey.commands if each.theorems]
        # The theorems of a `mutual` block are one command.
        self._groups = [[Goal(document, it, each) for each in it.theorems] for it in commands]
        self._goals = [goal for group in self._groups for goal in group]
        # Why Lean did not get through its last piece of work, if it did not.
        self._loss: ProverLost | None = None

    def run(self) -> SolvedFile:
        self._outliving_lean(self._refute)
        while self._seconds_left() > 0 and any(map(Goal.is_open, self._goals)):
            self._outliving_lean(self._pass)
        # A whole pass leaves each proof checked in its place.
        if self._loss:
            self._pass()
        edits = [edit for group in self._groups for edit in self._edits(group)]
        return SolvedFile([*map(Goal.solution, self._goals)], self._source.edited(edits))

    def _outliving_lean(self, work: Callable[[], None]) -> None:
        self._loss = None
        try:
            work()
        except ProverLost as loss:
            self._loss = loss
            self._report(f"warning: {self._document.path}: {loss}; starting it again")
            self._document.restart()

    def _seconds_left(self) -> float:
        if self._terms.cancelled.is_set():
            return -math.inf
        return self._begun + self._terms.timeout - time.monotonic()

    def _refute(self) -> None:
        """A glance at every theorem, so that no false one waits for the proofs before it."""
        for goal in filter(Goal.is_open, self._goals):
            self._work_on(goal.command.state, goal, glance)

    def _pass(self) -> None:
        state, place = self._goals[0].command.state, self._goals[0].start()
        for group in self._groups:
            state = self._document.after(state, self._source.between(place, group[0].start()))
            for goal in filter(Goal.is_unsettled, group):
                if self._seconds_left() > 0:
                    self._take_turn(state, goal)
            state, place = self._checked(state, group), group[0].command.stop

    def _take_turn(self, state: int, goal: Goal) -> None:
        document, text = self._document, goal.trial_text()
        # What it rests on may have been proved since the last pass.
        rest = document.extend(with_pending(document, state), text, goal.written)
        goal.obstacle = objection(rest, may_be_pending=True)
        if goal.is_open():
            later = sum(each.is_open() for each in self._goals[self._goals.index(goal) :])
            clock = Clock(self._terms, self._seconds_left, 1 / later)
            self._work_on(state, goal, partial(take_turn, clock), rest.heartbeats)

    def _work_on(
        self, state: int, goal: Goal, work: Callable[[Site, Outcome], None], heartbeats: int = 0
    ) -> None:
        for hole, outcome in zip(goal.theorem.holes, goal.outcomes, strict=True):
            if not (goal.is_open() and outcome.is_open()) or self._seconds_left() <= 0:
                continue
            earlier = [it for it in self._goals if it.command.stop <= goal.command.start]
            site = Site(
                self._document,
                state,
                goal.style,
                goal.written,
                partial(goal.trial_text, hole),
                heartbeats,
                reserved={lemma.name for it in self._goals for lemma in it.lemmas_so_far()},
                declared=[lemma for it in earlier for lemma in it.lemmas()],
                shared=goal.lemmas_so_far(),
            )
            try:
                self._document.focus(state, goal.text_with(), hole.start - goal.start())
                work(site, outcome)
            except Rejected as refusal:
                outcome.give_up(f"line {self._source.line_at(hole.start)}: {refusal}")
            except ProverLost as loss:
                # It would happen again, and keep the later theorems from their turn.
                outcome.give_up(str(loss))
                raise
            goal.seconds = time.monotonic() - self._begun
        if len(self._goals) > 1 and not goal.is_open():
            self._report(f"{self._document.path}: {goal.name}: {goal.solution().status}")

    def _edits(self, group: Sequence[Goal]) -> list[Edit]:
        lemmas = "".join(goal.style.theorems(goal.lemmas()) for goal in group)
        start = group[0].start()
        lead = "\n" if lemmas and self._source.before_in_line(start) else ""
        return [Edit(start, start, lead + lemmas), *_fillings(group)]

    def _checked(self, before: int, group: Sequence[Goal]) -> int:
        """The state after the command as it now is. A proof that fails there is dropped."""
        document, state, first = self._document, before, group[0]
        text = first.text_with(_fillings(group))
        parts = [
            (goal, goal.style.theorem(lemma), goal.style.namespace + lemma.name)
            for goal in group
            for lemma in goal.lemmas()
        ]
        for goal, part, name in parts:
            if why := objection(document.extend(state, part, name)):
                goal.drop_proofs(why)
                return self._checked(before, group)
            state = document.after(state, part, name)
        for goal in filter(Goal.proofs, group):
            if why := objection(document.extend(state, text, goal.written)):
                goal.drop_proofs(why)
                return self._checked(before, group)
        is_example = first.theorem.name is None
        return state if is_example else document.after(state, text, group[-1].written)


def _fillings(group: Sequence[Goal]) -> list[Edit]:
    return [edit for goal in group for edit in goal.fillings()]
