"""`discover` for a Lean file: laws about its functions, as theorems to put after them."""

import time
from collections.abc import Callable
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.aim.discover import discover
from lemmata.envs.backend import ProverLost
from lemmata.lean.document import Document
from lemmata.lean.place import Lemma, cited_lemmas
from lemmata.lean.rendering import Renderer
from lemmata.lean.site import Site, Style
from lemmata.lean.source import Edit, Edited
from lemmata.lean.statements import claim_of
from lemmata.lean.whole_file import translated
from lemmata.logic.scripts import Theorem

_MOST_LAWS = 30
# Lean may take so many times as long to check the laws as the engine has to find them.
_RENDERING_FACTOR = 4


class Discovered(NamedTuple):
    # The most useful first, but each after those that it cites.
    laws: list[Lemma]
    edited: Edited


def discover_lean(
    path: str, timeout: float, seed: int, report: Callable[[str], None]
) -> Discovered:
    try:
        with Document(path) as document:
            for error in document.errors():
                report(f"error: {error}")
            laws = _laws(document, timeout, seed, report)
    except ProverLost as loss:
        raise InputError(f"{path}: {loss}") from loss
    source, last = document.source, document.survey.last
    # A comment may follow the last command in its line.
    rest = source.content[last:].partition(b"\n")[0]
    place = last + len(rest) if rest.strip()[:2] in (b"", b"--") else last
    text = "".join(f"\n\n{Style().theorem(each)}" for each in laws) + "\n" * (
        place < last + len(rest)
    )
    return Discovered(laws, source.edited([Edit(place, place, text)]))


def _laws(
    document: Document, timeout: float, seed: int, report: Callable[[str], None]
) -> list[Lemma]:
    translation = translated(document)
    for note in translation.notes:
        report(f"note: {note}")
    problem = translation.problem
    theory, known = translation.with_known(problem.known)
    laws, lemmas = discover(theory, timeout, seed)
    end = time.monotonic() + _RENDERING_FACTOR * timeout
    site = Site(document, document.survey.state, Style(), "", str)
    theorems = [Theorem(each.name, each.statement, each.script) for each in lemmas]
    renderer = Renderer(site, translation, known, theorems, lambda: time.monotonic() < end)
    own = {it.name for it in problem.symbols if it.kind == "constant" and not it.is_core}
    kept: dict[tuple[str, int], Lemma] = {}
    for law in laws:
        if len(kept) >= _MOST_LAWS or time.monotonic() >= end:
            report(f"note: these are the first of {len(laws)} laws that the engine proved")
            break
        if own.isdisjoint(claim_of(law.statement).symbols()) or not (
            lemma := renderer.lemma(law.name)
        ):
            continue
        if not any(it.proof.is_literal for it in (lemma, *cited_lemmas([lemma.proof]))):
            # A law may hold at several types, and the one with type variables says most.
            key = lemma.conclusion, len(claim_of(law.statement).hypotheses)
            if key not in kept or len(lemma.statics) > len(kept[key].statics):
                kept[key] = lemma
    ordered = (it for law in kept.values() for it in (*cited_lemmas([law.proof]), law))
    return list(dict.fromkeys(ordered))
