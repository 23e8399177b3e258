"""Where a proof is wanted: at a `sorry` of a file, or at the tactic."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

_Value = TypeVar("_Value")
LINE_WIDTH = 100
# In thousands, as Lean counts them: for a short proof, for a harder one, and Lean's limit.
TRIAL_HEARTBEATS, PATIENT_HEARTBEATS, USUAL_HEARTBEATS = 4_000, 30_000, 200_000


class Tactics(NamedTuple):
    """A proof."""

    text: str
    # The invented lemmas that it names.
    lemmas: tuple[Lemma, ...] = ()
    # The most that a trial of it may take.
    heartbeats: int = TRIAL_HEARTBEATS
    # It follows the kernel's term, since no short proof was accepted.
    is_literal: bool = False


SORRY = Tactics("sorry")


@dataclass(frozen=True)
class Lemma:
    name: str
    # The binders of its types and instances, each after the name or the class that it binds.
    statics: tuple[tuple[str, str], ...]
    binders: tuple[str, ...]
    conclusion: str
    proof: Tactics = SORRY
    # The file has it already, for an earlier theorem.
    is_declared: bool = False

    @property
    def statement(self) -> str:
        return " ".join([*self.binders, ":", self.conclusion]).removeprefix(": ")

    def text(self, opening: str, statics: Sequence[str] = ()) -> str:
        """`opening` is its keyword with its name."""
        lines = [opening]
        for part in [*statics, *self.binders]:
            if len(lines[-1]) + len(part) + 3 > LINE_WIDTH:
                lines.append("   ")
            lines[-1] += f" {part}"
        header, rest = "\n".join(lines) + " :", f"{self.conclusion} := by"
        is_short = len(lines) == 1 and len(header) + len(rest) < LINE_WIDTH
        header += " " if is_short else "\n    "
        return f"{header}{rest}\n{textwrap.indent(self.proof.text, '  ')}"


class Verdict(NamedTuple):
    # None if Lean accepts the proof.
    error: str | None
    # What its linters say, if they ran.
    remarks: Sequence[str] | None = None
    # The name at which the error is, if that is known.
    culprit: str = ""

    def ran_out(self) -> bool:
        return bool(re.search("maximum (number of heartbeats|recursion depth)", self.error or ""))

    def is_unusable(self) -> bool:
        """Whether `grind` refuses the culprit as an argument."""
        return bool(re.match("invalid (`grind` theorem|pattern)", self.error or ""))

    def is_stalled(self) -> bool:
        return "simp_all made no progress" in (self.error or "")

    def unused_arguments(self) -> list[str]:
        found = (
            re.match(r"This simp argument is unused:\s+(.*)", each) for each in self.remarks or []
        )
        return [each[1] for each in found if each]


@dataclass(frozen=True)
class Target:
    """Something to prove in Lean."""

    # Empty for the goal of the place.
    statement: str
    # The Lean name of each of the engine's variables that has one.
    names: Mapping[str, str]
    trial: Callable[[Tactics], Verdict]
    # The inductions on those of its hypotheses that are inductive predicates.
    derivations: Sequence[str] = ()
    # Lines that each proof starts with.
    preface: str = ""


class Place(Protocol):
    # Whether its lemmas are hypotheses, which automation uses without their being named.
    has_local_lemmas: bool

    def ask(self, reply: type[_Value], question: str, **fields: Any) -> _Value:
        """One of `Front/Requests.lean`. Raises `Rejected` if Lean cannot answer."""

    def is_taken(self, name: str) -> bool:
        """Whether a new lemma may not have this name."""

    def lemma_like(self, lemma: Lemma) -> Lemma | None:
        """One with the same statement that was invented for another goal, and is in sight."""

    def try_lemma(self, lemma: Lemma) -> Verdict: ...

    def try_goal(self, proof: Tactics) -> Verdict: ...


def cited_lemmas(proofs: Sequence[Tactics]) -> list[Lemma]:
    """All new ones that the proofs rest on, each after those that it cites."""
    found: dict[str, Lemma] = {}

    def visit(proof: Tactics) -> None:
        for lemma in proof.lemmas:
            if lemma.name not in found and not lemma.is_declared:
                visit(lemma.proof)
                found[lemma.name] = lemma

    for proof in proofs:
        visit(proof)
    return list(found.values())
