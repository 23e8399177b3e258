"""`discover` for a Lean file: laws about its functions, as theorems to put after them."""

from collections.abc import Callable
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.aim.discover import discover
from lemmata.aim.solve import Terms
from lemmata.envs.backend import ProverLost
from lemmata.lean.document import Document
from lemmata.lean.place import Lemma, cited_lemmas
from lemmata.lean.rendering import Renderer
from lemmata.lean.site import Site, Style
from lemmata.lean.source import Edit, Edited
from lemmata.lean.statements import claim_of
from lemmata.lean.trials import Trials
from lemmata.lean.whole_file import translated
from lemmata.logic.scripts import Theorem

_MOST_LAWS = 30
# Lean may take so many times as long to check the laws as the engine has to find them.
_RENDERING_FACTOR = 4


class Discovered(NamedTuple):
    # The most useful first, but each after those that it cites.
    laws: list[Lemma]
    edited: Edited


def discover_lean(path: str, terms: Terms, report: Callable[[str], None]) -> Discovered:
    try:
        with Document(path) as document:
            for error in document.errors():
                report(f"error: {error}")
            laws = _laws(document, terms, report)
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


def _laws(document: Document, terms: Terms, report: Callable[[str], None]) -> list[Lemma]:
    translation = translated(document)
    for note in translation.notes:
        report(f"note: {note}")
    problem, cancelled = translation.problem, terms.cancelled
    theory, known = translation.with_known(problem.known)
    laws, lemmas = discover(theory, terms.timeout, terms.seed, cancelled=cancelled)
    trials = Trials(names_lemmas=True, is_cancelled=cancelled.is_set)
    trials.allow(_RENDERING_FACTOR * terms.timeout)
    site = Site(document, document.survey.state, Style(), "", str)
    renderer = Renderer(site, translation, known, trials)
    theorems = {it.name: Theorem(it.name, it.statement, it.script) for it in lemmas}
    renderer.add_theorems(theorems.values())
    own = {it.name for it in problem.symbols if it.kind == "constant" and not it.is_core}
    kept: dict[tuple[str, int], Lemma] = {}
    for law in laws:
        if len(kept) >= _MOST_LAWS or not trials.has_time():
            report(f"note: these are the first of {len(laws)} laws that the engine proved")
            break
        claim = claim_of(law.statement)
        if own.isdisjoint(claim.symbols()) or (kept and renderer.follows(claim, [*kept.values()])):
            continue
        lemma = renderer.lemma(theorems[law.name])
        if lemma and not any(it.proof.is_literal for it in (lemma, *cited_lemmas([lemma.proof]))):
            # A law may hold at several types, and the one with type variables says most.
            key = lemma.conclusion, len(claim.hypotheses)
            if key not in kept or len(lemma.statics) > len(kept[key].statics):
                kept[key] = lemma
    ordered = (it for law in kept.values() for it in (*cited_lemmas([law.proof]), law))
    return list(dict.fromkeys(ordered))
