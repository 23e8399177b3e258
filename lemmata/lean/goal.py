"""An open theorem of a file: what has been made of it, and its text with that put in."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lemmata.aim.solution import Solution
from lemmata.lean.attempt import Outcome
from lemmata.lean.document import Command, Document, OpenTheorem
from lemmata.lean.place import Lemma, Tactics, cited_lemmas
from lemmata.lean.site import PENDING, Style
from lemmata.lean.source import Edit, Hole
from lemmata.logic.scripts import Theorem
from lemmata.prover.results import Proof, Stop

# An `example` leaves nothing to ask for its axioms, so it is checked as the definition that Lean
# takes it for. The keyword and this name are as long as its own, so no column moves.
_EXAMPLE = "_ex"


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


class Goal:
    def __init__(self, document: Document, command: Command, theorem: OpenTheorem) -> None:
        self.command, self.theorem = command, theorem
        self._path, self._source = document.path, (source := document.source)
        self.name = theorem.name or f"example at line {source.line_at(theorem.keyword)}"
        # By which Lean is asked about it.
        self.written = theorem.written or _EXAMPLE
        outer = source.between(command.start, theorem.start)
        self.style = Style(
            ("" if re.search(r"\bmutual\b", outer) else outer) + "private " * theorem.is_private,
            "".join(self.written.rpartition(".")[:2]),
            source.margin_at(command.start),
            source.between(*theorem.statement),
        )
        # Text that the parser skipped to reach the command is none of its own.
        errors = [it for it in command.errors if it.line >= source.line_at(command.start)]
        self.error = document.described(errors[0]) if errors else None
        # Why it would not count as proved, whatever stood for its `sorry`s.
        self.obstacle: str | None = None
        # One for each `sorry`.
        self.outcomes = [Outcome() for _ in theorem.holes]
        self.seconds = 0.0

    def proofs(self) -> list[Tactics]:
        """None until every `sorry` has one."""
        found = [each.proof for each in self.outcomes if each.proof]
        return found if len(found) == len(self.outcomes) else []

    def lemmas(self) -> list[Lemma]:
        return cited_lemmas(self.proofs())

    def lemmas_so_far(self) -> list[Lemma]:
        return cited_lemmas([each.proof for each in self.outcomes if each.proof])

    def is_unsettled(self) -> bool:
        is_lost = any(not it.is_open() and not it.proof for it in self.outcomes)
        return not (self.error or self.proofs() or is_lost)

    def is_open(self) -> bool:
        return self.is_unsettled() and not self.obstacle

    def drop_proofs(self, reason: str) -> None:
        note = f"Lean refuses the finished proof: {reason}"
        self.outcomes = [
            Outcome(notes=[note], turns=it.turns, was_found=it.was_found) for it in self.outcomes
        ]

    def fillings(self) -> list[Edit]:
        pairs = zip(self.theorem.holes, self.proofs(), strict=False)
        return [self._filling(hole, proof.text) for hole, proof in pairs]

    def text_with(self, edits: Sequence[Edit] = ()) -> str:
        """Its command, for Lean to check."""
        keyword, command = self.theorem.keyword, self.command
        if self.theorem.name is None:
            edits = [*edits, Edit(keyword, keyword + len("example"), f"def {_EXAMPLE}")]
        return self._source.between(self.start(), command.stop, edits)

    def trial_text(self, hole: Hole | None = None, proof: str = "") -> str:
        """With `proof` at `hole`, and `PENDING` for every other `sorry` of its command."""
        others = [it for each in self.command.theorems for it in each.holes if it != hole]
        edits = [Edit(it.start, it.stop, "exact " * it.is_tactic + PENDING) for it in others]
        return self.text_with([*edits, *([self._filling(hole, proof)] if hole else [])])

    def start(self) -> int:
        """Where its lemmas go."""
        return self._source.paragraph_start(self.command.after, self.command.start)

    def solution(self) -> LeanSolution:
        theorem, proofs, lemmas = self.theorem, self.proofs(), self.lemmas()
        statement = " ".join(self._source.between(*theorem.statement).split()).removeprefix(": ")
        notes = [note for each in self.outcomes for note in each.notes]
        evidence = next(filter(None, (each.counterexample for each in self.outcomes)), None)
        if evidence and not theorem.is_whole:
            notes, evidence = [*notes, f"the goal at a `sorry` is false for {evidence}"], None
        if self.obstacle:
            notes.append(f"no proof of it would count: {self.obstacle}")
        if self._rendering() == "refused":
            notes.append("the engine found a proof, and Lean refused it")
        stop: Stop = "out_of_time" if self.is_open() else "exhausted"
        lines = [line for proof in proofs for line in proof.text.splitlines()]
        return LeanSolution(
            statement,
            "error" if self.error else "proved" if proofs else "refuted" if evidence else stop,
            sum(each.expansions for each in self.outcomes),
            self.seconds,
            error=self.error,
            counterexample=evidence,
            found=Proof(statement, [*lines], [], 0, [it.name for it in lemmas]) if proofs else None,
            name=self.name,
            file=self._path,
            lemmas=[each.statement for each in lemmas],
            lemma_proofs=[
                Theorem(it.name, it.statement, [*it.proof.text.splitlines()]) for it in lemmas
            ],
            stuck=[text for each in self.outcomes if not each.proof for text in each.stuck],
            notes=list(dict.fromkeys(notes)),
            lemma_sources=[f"{self.style.theorem(each)}\n" for each in lemmas],
            rendering=self._rendering(),
        )

    def _filling(self, hole: Hole, proof: str) -> Edit:
        margin = self._source.margin_at(self.theorem.start) if self.theorem.is_whole else None
        return self._source.filling(hole, margin, proof)

    def _rendering(self) -> str | None:
        if not self.proofs():
            is_refused = any(it.was_found and not it.proof for it in self.outcomes)
            return "refused" if is_refused else None
        if any(it.is_literal for it in [*self.proofs(), *(it.proof for it in self.lemmas())]):
            return "literal"
        return "short" if any(each.was_found for each in self.outcomes) else "lean"
