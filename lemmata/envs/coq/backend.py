"""Coq's side of an environment."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from lemmata._peano import InputError
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.envs.coq import naming, premises
from lemmata.envs.coq.assumptions import Audit
from lemmata.envs.coq.client import CoqClient
from lemmata.envs.coq.document import Document
from lemmata.envs.coq.dump import dump_statement, dump_theorem
from lemmata.envs.coq.outline import PROOF, Outline, outline, outline_source
from lemmata.envs.coq.project import setup_of
from lemmata.envs.coq.reading import read_sentences
from lemmata.envs.coq.sentences import Piece, is_bullet, split_source
from lemmata.envs.coq.statement import open_statement
from lemmata.envs.coq.steps import run_tactics
from lemmata.envs.problem import FileTheorem, Problem, find_theorem
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goals, Premise
from lemmata.envs.retrieval import Candidate, Index
from lemmata.envs.settings import Retrieval

_Result = TypeVar("_Result")


class _Theorem(NamedTuple):
    problem: Problem
    # How many pieces of the source precede it.
    place: int
    # As Coq knows it.
    name: str
    ending: str
    # Makes the file, from the proof's sentences.
    dump: Callable[[Sequence[str]], str]


class _Stage(NamedTuple):
    state: int
    goals: Goals
    # The sentences of the step that led here.
    codes: tuple[str, ...] = ()
    open_braces: int = 0


class CoqBackend:
    def __init__(self, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._document: Document | None = None
        self._index: tuple[object, Index] | None = None
        # Whether Coq is told the module's name. See `naming`.
        self._is_named = True

    def open(self, problem: Problem, timeout: float) -> Goals:
        self._open_timeout, clock = timeout, Countdown(timeout)
        self._is_named = self._starts_named(problem)
        if not self._is_named:
            # Only an error under the file's own name is the file's.
            with contextlib.suppress(InputError):
                goals = self._open(problem, clock)
                is_needed = naming.document_needs_name(problem, self._opened)
                if not is_needed and not self._shows_name(goals):
                    return goals
            self._is_named = True
        return self._open(problem, clock)

    def run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        return self._as_if_named(depth, tactics, partial(self._run, depth, tactics, timeout))

    def moves(self, depth: int) -> list[tuple[str, bool]]:
        return []

    def retrieve(
        self, depth: int, query: str | None, options: Retrieval, timeout: float
    ) -> tuple[Premise, ...]:
        return self._as_if_named(depth, (), partial(self._retrieve, depth, query, options, timeout))

    def dump(self, tactics: Sequence[str], timeout: float) -> str:
        return self._theorem.dump([code for stage in self._stages for code in stage.codes])

    def theorems(self, file: Problem, timeout: float) -> list[FileTheorem]:
        self._is_named = self._starts_named(file)
        sentences = self._sentences(file, Countdown(timeout))
        return [
            FileTheorem(
                each.name,
                replace(file, name=each.name),
                sentences[each.statement].code,
                _own_tactics(sentences, each),
            )
            for each in outline(file.source, sentences)
        ]

    def close(self) -> None:
        if self._document is not None:
            self._client.process.close()
        self._document = self._index = None

    @property
    def _opened(self) -> Document:
        assert self._document is not None, "a problem is open"
        return self._document

    @property
    def _client(self) -> CoqClient:
        return self._opened.client

    def _starts_named(self, problem: Problem) -> bool:
        if problem.file is None or naming.source_needs_name(problem):
            return True
        is_warm = self._is_named and self._document is not None
        return is_warm and self._client.setup == setup_of(problem)

    def _shows_name(self, said: object) -> bool:
        return naming.mentions_module(self._theorem.problem, str(said))

    def _as_if_named(self, depth: int, texts: Sequence[str], act: Callable[[], _Result]) -> _Result:
        """If the module's name is in `texts` or in the answer, the proof moves to a named Coq."""
        if self._is_named:
            return act()
        if not any(map(self._shows_name, texts)):
            try:
                if not self._shows_name(result := act()):
                    return result
            except Rejected as error:
                if not self._shows_name(error):
                    raise
        earlier, clock = self._stages[1 : depth + 1], Countdown(self._open_timeout)
        self._is_named = True
        try:
            self._open(self._theorem.problem, clock)
            for place, stage in enumerate(earlier):
                self._run(place, stage.codes, clock.left())
        except (InputError, Rejected) as error:
            self.close()
            raise ProverLost(f"Coq could not start again under the file's name: {error}") from None
        return act()

    def _open(self, problem: Problem, clock: Countdown) -> Goals:
        if problem.statement is None:
            self._theorem, goals = self._open_theorem(problem, clock)
        else:
            self._theorem, goals = self._open_statement(problem, problem.statement, clock)
        self._stages = [_Stage(self._client.tip, goals)]
        return goals

    def _run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        clock = Countdown(timeout)
        client, (_, goals, _, braces) = self._at(depth, clock), self._stages[depth]
        codes: list[str] = []
        for tactic in tactics:
            sentences, goals = run_tactics(self._opened, tactic, clock)
            codes += sentences
        braces += sum(map(_braces_opened, codes))
        if not goals:
            # Tactics can leave a term that is ill typed or unguarded. Only `Qed` asks the kernel.
            for code in [*"}" * braces, self._theorem.ending]:
                client.run(code, clock.left())
            Audit(client, self._theorem.problem.axioms, clock).check(self._theorem.name)
            codes += "}" * braces
        self._stages.append(_Stage(client.tip, goals, tuple(codes), braces))
        return goals

    def _retrieve(
        self, depth: int, query: str | None, options: Retrieval, timeout: float
    ) -> tuple[Premise, ...]:
        clock, key = (
            Countdown(timeout),
            (self._theorem.problem.source, self._theorem.place, options),
        )
        client, goal = self._at(depth, clock), self._stages[depth].goals[0]
        if self._index is None or self._index[0] != key:
            self._index = key, Index(premises.candidates(client, goal, clock), options)
        words = " ".join([*(each.type for each in goal.hypotheses), goal.conclusion])

        def body(each: Candidate) -> str | None:
            if each.is_theorem or not options.print_definitions:
                return None
            return premises.definition(client, each.name, clock)

        best = self._index[1].best(query or words)
        return tuple(Premise(c.name, c.kind, c.text, body(c), score) for c, score in best)

    def _open_statement(
        self, problem: Problem, statement: str, clock: Countdown
    ) -> tuple[_Theorem, Goals]:
        pieces = split_source(problem.source)
        self._document_for(problem, pieces, clock).go_to(problem, pieces, clock)
        name, opening, goals = open_statement(self._client, problem.source, statement, clock)
        dump = partial(dump_statement, problem.source, opening)
        return _Theorem(problem, len(pieces), name, "Qed.", dump), goals

    def _open_theorem(self, problem: Problem, clock: Countdown) -> tuple[_Theorem, Goals]:
        pieces, theorem = self._find(problem, clock)
        before = pieces[: theorem.statement]
        document = self._document_for(problem, before, clock)
        document.go_to(problem, before, clock)
        status, place = document.run(problem, pieces, theorem.statement, clock)
        if not status.proof:
            raise InputError(f"`{theorem.name}` has a body in {problem.file}, and needs no proof")
        while place < len(pieces) and PROOF.match(pieces[place].bare):
            _, place = document.run(problem, pieces, place, clock)
        # After `Qed` a nested proof looks like an axiom, until the one around it ends.
        ending = "Defined." if theorem.verdict == "Defined" or theorem.outer_ending else "Qed."
        dump = partial(dump_theorem, problem.source, pieces, theorem, place)
        opened = _Theorem(problem, theorem.statement, status.proof, ending, dump)
        return opened, document.client.goals(clock.left())

    def _find(self, problem: Problem, clock: Countdown) -> tuple[list[Piece], Outline]:
        pieces, theorems = split_source(problem.source), outline_source(problem.source)
        with contextlib.suppress(InputError):
            return pieces, theorems[find_theorem(problem, [each.name for each in theorems])]
        # A period inside a statement may have hidden it.
        pieces = self._sentences(problem, clock)
        theorems = outline(problem.source, pieces)
        return pieces, theorems[find_theorem(problem, [each.name for each in theorems])]

    def _sentences(self, file: Problem, clock: Countdown) -> list[Piece]:
        return read_sentences(file, partial(self._document_for, file, clock=clock), clock)

    def _document_for(
        self, problem: Problem, wanted: Sequence[Piece], clock: Countdown
    ) -> Document:
        setup, document = setup_of(problem, self._is_named), self._document
        if document is None or document.client.setup != setup or not document.can_reach(wanted):
            self.close()
            document = self._document = Document(CoqClient(setup, self._memory_mb), clock)
        return document

    def _at(self, depth: int, clock: Countdown) -> CoqClient:
        del self._stages[depth + 1 :]
        self._client.back_to(self._stages[depth].state, clock.left())
        return self._client


def _braces_opened(code: str) -> int:
    if not is_bullet(code) or re.search(r"\b(?:Fail|Succeed)\b", code):
        return 0
    return code.endswith("{") - code.endswith("}")


def _own_tactics(sentences: Sequence[Piece], theorem: Outline) -> tuple[str, ...] | None:
    if theorem.verdict not in ("Qed", "Defined", "Save"):
        return None
    proof = sentences[theorem.statement + 1 : theorem.ending]
    return tuple(each.code for each in proof if not PROOF.match(each.bare))
