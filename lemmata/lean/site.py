"""The place of a `sorry` in a file. Its lemmas become theorems before the command that it is in."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from lemmata.envs.backend import Rejected
from lemmata.envs.lean.client import STANDARD_AXIOMS
from lemmata.lean.document import Document, Error, Extension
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


def with_pending(document: Document, state: int) -> int:
    return document.after(state, f"axiom _root_.{PENDING} {{p : Prop}} : p")


def objection(extension: Extension, may_be_pending: bool = False) -> str | None:
    """Why a theorem does not count as proved."""
    if extension.errors:
        return extension.errors[0].text
    if extension.axioms is None:
        return "the theorem is not declared"
    allowed = {*STANDARD_AXIOMS, *[PENDING] * may_be_pending}
    others = [it for it in extension.axioms if it not in allowed]
    if not others:
        return None
    culprits = [it for it in extension.culprits if it not in (*allowed, *others)]
    through = f", through `{'`, `'.join(culprits)}`" if culprits else ""
    return f"it rests on `{'`, `'.join(others).replace('sorryAx', 'sorry')}`{through}"


@dataclass
class Site:
    document: Document
    state: int
    style: Style
    # The theorem's name as written, and its command with a proof in the place of this `sorry`.
    name: str
    command_with: Callable[[str], str]
    # What the rest of that command takes.
    heartbeats: int = 0
    # The names of all the file's new lemmas, the lemmas that come before the command, and those
    # that the theorem's other `sorry`s have got.
    reserved: Collection[str] = ()
    declared: Sequence[Lemma] = ()
    shared: Sequence[Lemma] = ()
    has_local_lemmas: bool = field(default=False, init=False)
    _words: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self._words = set(re.findall(r"[\w'?!]+", self.document.source.text))

    def ask(self, reply: type[_Value], question: str, **fields: Any) -> _Value:
        return self.document.consult(reply, question, **fields)

    def is_taken(self, name: str) -> bool:
        return name in self._words or name in self.reserved or self.ask(bool, "taken", name=name)

    def lemma_like(self, lemma: Lemma) -> Lemma | None:
        for each in (*self.shared, *self.declared):
            if each.statement != lemma.statement:
                continue
            if each in self.shared:
                return each
            if self.ask(bool, "taken", name=each.name):
                return replace(each, is_declared=True)
        return None

    def try_lemma(self, lemma: Lemma) -> Verdict:
        return self._try(self.style.theorem(lemma), self.style.namespace + lemma.name, lemma.proof)

    def try_goal(self, proof: Tactics) -> Verdict:
        allowed = proof._replace(heartbeats=proof.heartbeats + self.heartbeats)
        return self._try(self.command_with(proof.text), self.name, allowed)

    def _try(self, text: str, name: str, proof: Tactics) -> Verdict:
        state = with_pending(self.document, self.state) if PENDING in text else self.state
        for lemma in cited_lemmas([proof]):
            state = self.document.after(state, self.style.theorem(lemma))
        try:
            extension = self.document.trial(state, text, name, proof.heartbeats)
        except Rejected as refusal:
            return Verdict(str(refusal))
        culprit = next((_word_at(text, each) for each in extension.errors), "")
        return Verdict(objection(extension, may_be_pending=True), extension.remarks, culprit)


def _word_at(text: str, error: Error) -> str:
    line = "".join(text.split("\n")[error.line - 1 : error.line])
    return re.split(r"[,\]]", line[error.column - 1 :])[0]
