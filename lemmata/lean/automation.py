"""Short proofs to try where the engine gives none to follow: one induction, and then automation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lemmata.lean.candidates import BOTH, GRIND, SIMP, SPLITTING, Candidate, Facts, candidates
from lemmata.lean.place import PATIENT_HEARTBEATS, Target

# Of the inductions that are guessed: those that are tried first, and all.
_LIKELY, _MOST = 3, 8


def likely_proofs(target: Target, guesses: Sequence[str], facts: Facts) -> Iterator[Candidate]:
    """Cases on a predicate are costly, and an induction on its derivation does without them."""
    light, preface = replace(facts, inverted=()), target.preface
    yield from candidates(preface, target.derivations, [GRIND], light)
    yield from candidates(preface, guesses[:1], [GRIND, BOTH], light)
    yield from candidates(preface, [*guesses[1:_LIKELY], ""], [GRIND], light)


def all_proofs(
    target: Target, guesses: Sequence[str], facts: Facts, unfolded: Callable[[Facts], Facts]
) -> Iterator[Candidate]:
    """Each comes twice, since one that runs out of heartbeats gets more in the end."""

    def each_once() -> Iterator[Candidate]:
        yield from likely_proofs(target, guesses, facts)
        full, preface = unfolded(facts), target.preface
        openings = [*target.derivations, *guesses[:_MOST], ""]
        likely = [*target.derivations, *guesses[:_LIKELY], ""]
        yield from candidates(preface, likely, [GRIND, BOTH], full)
        # One theorem that `grind` cannot take, or that leads it on for ever, would spoil all.
        yield from candidates(preface, likely, [GRIND, BOTH], replace(full, theorems=()))
        yield from candidates(preface, openings, [GRIND, BOTH], full)
        yield from candidates(preface, openings, [SPLITTING, SIMP], full)

    yield from each_once()
    yield from (replace(each, heartbeats=PATIENT_HEARTBEATS) for each in each_once())
