"""Where a proof is wanted: at a `sorry` of a file, or at the tactic."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

_Value = TypeVar("_Value")
LINE_WIDTH = 100
# In thousands, as Lean counts them: for a short proof, and Lean's own limit.
TRIAL_HEARTBEATS, USUAL_HEARTBEATS = 4_000, 200_000


class Tactics(NamedTuple):
    """A proof."""

    text: str
    # The invented lemmas that it names.
    lemmas: tuple[Lemma, ...] = ()
    # It follows the kernel's term, since no short proof was accepted.
    is_literal: bool = False

    def heartbeats(self) -> int:
        return USUAL_HEARTBEATS if self.is_literal else TRIAL_HEARTBEATS


SORRY = Tactics("sorry")


@dataclass(frozen=True)
class Lemma:
    name: str
    # The binders of its types and instances, each after the name or the class that it binds.
    statics: tuple[tuple[str, str], ...]
    binders: tuple[str, ...]
    conclusion: str
    proof: Tactics = SORRY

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

    def unused_arguments(self) -> list[str]:
        found = (
            re.match(r"This simp argument is unused:\s+(.*)", each) for each in self.remarks or []
        )
        return [each[1] for each in found if each]


@dataclass(frozen=True)
class Target:
    """Something to prove in Lean."""

    # The Lean name of each of the engine's variables that has one.
    names: Mapping[str, str]
    trial: Callable[[Tactics], Verdict]
    preface: str = ""


class Place(Protocol):
    # Whether its lemmas are hypotheses, which automation uses without their being named.
    has_local_lemmas: bool

    def ask(self, reply: type[_Value], question: str, **fields: Any) -> _Value:
        """One of `Front/Requests.lean`. Raises `Rejected` if Lean cannot answer."""

    def is_taken(self, name: str) -> bool:
        """Whether a new lemma may not have this name."""

    def try_lemma(self, lemma: Lemma) -> Verdict: ...

    def try_goal(self, proof: Tactics) -> Verdict: ...


def cited_lemmas(proofs: Sequence[Tactics]) -> list[Lemma]:
    """All that the proofs rest on, each after those that it cites."""
    found: dict[str, Lemma] = {}

    def visit(proof: Tactics) -> None:
        for lemma in proof.lemmas:
            if lemma.name not in found:
                visit(lemma.proof)
                found[lemma.name] = lemma

    for proof in proofs:
        visit(proof)
    return list(found.values())
