"""The place of a `sorry` in a file. Its lemmas become theorems before the command that it is in."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lemmata.envs.backend import Rejected
from lemmata.envs.lean.client import STANDARD_AXIOMS
from lemmata.lean.document import Document, Extension
from lemmata.lean.place import Lemma, Tactics, Verdict, cited_lemmas

_Value = TypeVar("_Value")
# Stands for a command's other `sorry`s in a trial, so that the proof's own axioms can be told.
PENDING = "lemmata_pending"


@dataclass(frozen=True)
class Style:
    """How the lemmas for a theorem are written, which follows how that is."""

    # Such as `open Nat in`, and `private`.
    preamble: str = ""
    # The part of the theorem's name that is a namespace, with its period.
    namespace: str = ""
    margin: str = ""
    # The theorem's own binders. A type that they leave to `variable` is left so by a lemma too.
    header: str | None = None

    def theorem(self, lemma: Lemma) -> str:
        bound = self.header
        statics = [
            re.sub(r"\b(Type|Sort) u_\d+", r"\1 _", text)
            for key, text in lemma.statics
            if bound is None or _binds(bound, key, text)
        ]
        text = lemma.text(f"theorem {self.namespace}{lemma.name}", statics)
        return textwrap.indent(self.preamble + text, self.margin)

    def theorems(self, lemmas: Sequence[Lemma]) -> str:
        return "".join(f"{self.theorem(each)}\n\n" for each in lemmas)


def _binds(header: str, key: str, binder: str) -> bool:
    if binder.startswith("["):
        return f"{key}]" in header
    return bool(
        re.search(rf"[({{⦃](?:[^:(){{}}]*\s)?{re.escape(key)}(?:\s[^:(){{}}]*)?[:}}]", header)
    )


def objection(extension: Extension, also_allowed: Collection[str] = ()) -> str | None:
    """Why a theorem does not count as proved."""
    if extension.errors:
        return extension.errors[0].text
    if extension.axioms is None:
        return "the theorem is not declared"
    others = [it for it in extension.axioms if it not in (*STANDARD_AXIOMS, *also_allowed)]
    return f"it rests on {', '.join(others)}" if others else None


@dataclass
class Site:
    document: Document
    state: int
    style: Style
    # The theorem's name as written, and its command with a proof in the place of this `sorry`.
    name: str
    command_with: Callable[[str], str]
    # The names of the lemmas that other theorems of the file have got.
    reserved: Collection[str] = ()
    has_local_lemmas: bool = field(default=False, init=False)
    _words: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self._words = set(re.findall(r"[\w'?!]+", self.document.source.text))

    def ask(self, reply: type[_Value], question: str, **fields: Any) -> _Value:
        return self.document.consult(reply, question, **fields)

    def is_taken(self, name: str) -> bool:
        return name in self._words or name in self.reserved or self.ask(bool, "taken", name=name)

    def try_lemma(self, lemma: Lemma) -> Verdict:
        return self._try(self.style.theorem(lemma), self.style.namespace + lemma.name, lemma.proof)

    def try_goal(self, proof: Tactics) -> Verdict:
        return self._try(self.command_with(proof.text), self.name, proof)

    def _try(self, text: str, name: str, proof: Tactics) -> Verdict:
        state = self.state
        if PENDING in text:
            state = self.document.after(state, f"axiom _root_.{PENDING} {{p : Prop}} : p")
        for lemma in cited_lemmas([proof]):
            state = self.document.after(state, self.style.theorem(lemma))
        try:
            extension = self.document.trial(state, text, name, proof.heartbeats())
        except Rejected as refusal:
            return Verdict(str(refusal))
        return Verdict(objection(extension, [PENDING]), extension.remarks)
