"""Short proofs: an opening, and then Lean's automation with the definitions and lemmas."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lemmata.lean.place import LINE_WIDTH, TRIAL_HEARTBEATS, Lemma, Tactics, Verdict

# What closes the cases. The fields stand for lists of arguments.
SIMP, GRIND = "simp_all{simp}", "grind{grind}"
BOTH, SPLITTING = f"{SIMP} <;> {GRIND}", "grind{splitting}"
# The plainest first.
QUICK, THOROUGH = (SIMP, GRIND), (BOTH, SPLITTING, "simp_all{laws}")
# For `P (c x) ↔ ...`, where `P` is an inductive predicate.
INVERTING = "constructor <;> intro h\n· cases h <;> simp_all\n· constructor <;> simp_all"
EVALUATING = ("rfl", "decide", "decide +kernel")


@dataclass(frozen=True)
class Facts:
    """What a proof may cite."""

    definitions: tuple[str, ...] = ()
    # Inductive predicates, whose constructors `grind` applies, and those that it has cases on.
    predicates: tuple[str, ...] = ()
    inverted: tuple[str, ...] = ()
    # The user's theorems, and those of Lean's library that its automation may lack.
    theorems: tuple[str, ...] = ()
    laws: tuple[str, ...] = ()
    lemmas: tuple[Lemma, ...] = ()
    # Lemmas that unfold a notation or a predicate, and the predicates that they stand in for.
    unfoldings: tuple[Lemma, ...] = ()
    unfolded: tuple[str, ...] = ()
    # The definitions that `grind` unfolds by itself, and refuses to be given.
    reducible: tuple[str, ...] = ()
    # What `simp` and `grind` would use unasked, though it is not proved.
    unproved_simp: tuple[str, ...] = ()
    unproved_grind: tuple[str, ...] = ()

    def all_lemmas(self) -> tuple[Lemma, ...]:
        return tuple(dict.fromkeys([*self.unfoldings, *self.lemmas]))

    def cited(self) -> list[str]:
        return [*self.theorems, *(each.name for each in self.all_lemmas())]

    def barred(self) -> list[str]:
        return [*self.unproved_simp, *self.unproved_grind]

    def without(self, names: Collection[str]) -> Facts:
        def kept(cited: Sequence[str]) -> tuple[str, ...]:
            return tuple(each for each in cited if each not in names)

        return replace(
            self,
            definitions=kept(self.definitions),
            theorems=kept(self.theorems),
            laws=kept(self.laws),
            lemmas=tuple(each for each in self.lemmas if each.name not in names),
            unfoldings=tuple(each for each in self.unfoldings if each.name not in names),
            unproved_simp=kept(self.unproved_simp),
            unproved_grind=kept(self.unproved_grind),
        )

    def without_unfoldings(self) -> Facts:
        return replace(self, unfoldings=(), unfolded=())

    def with_lemmas(self, lemmas: Iterable[Lemma | None]) -> Facts:
        return replace(self, lemmas=tuple(dict.fromkeys([*self.lemmas, *filter(None, lemmas)])))


@dataclass(frozen=True)
class Candidate:
    # Lines that come before all else.
    preface: str
    opening: str
    closer: str
    facts: Facts
    heartbeats: int = TRIAL_HEARTBEATS

    def uses_grind(self) -> bool:
        return "grind" in self.closer

    def mended(self, verdict: Verdict) -> Candidate:
        """What the way in which it failed suggests to try next, or else itself."""
        if verdict.is_stalled() and self.opening and self.closer == BOTH:
            return replace(self, closer=f"(try {SIMP}) <;> {GRIND}")
        if verdict.is_unusable():
            return replace(self, facts=self.facts.without([verdict.culprit]))
        # The opening has unfolded this function once, and automation may do so without end.
        unfolded = re.findall(r"fun_induction (\S+)", self.opening)
        return replace(self, facts=self.facts.without(unfolded)) if verdict.ran_out() else self

    def tactics(self, names_lemmas: bool) -> Tactics:
        facts = self.facts
        cited = facts.cited() if names_lemmas else facts.theorems
        simp = [*facts.definitions, *cited, *(f"-{each}" for each in facts.unproved_simp)]
        rules = [*facts.predicates, *(f"cases {each}" for each in facts.inverted)]
        rules = [each for each in rules if each.removeprefix("cases ") not in facts.unfolded]
        rules += [*cited, *(f"-{each}" for each in facts.unproved_grind)]
        given = [each for each in facts.definitions if each not in facts.reducible]
        closer = self.closer.format(
            simp=_listed(simp),
            laws=_listed([*simp, *facts.laws]),
            grind=_listed([*given, *rules]),
            # Then it splits on what a definition matches, where its equations would not apply.
            splitting=_listed([*(f"{each}.eq_def" for each in given), *rules]),
        )
        if not self.opening:
            body = _wrapped(closer)
        elif len(self.opening) + len(closer) + len("   <;> ") <= LINE_WIDTH:
            body = f"{self.opening} <;> {closer}"
        else:
            body = f"{self.opening}\n{_wrapped(f'all_goals {closer}')}"
        return Tactics(self.preface + body, facts.all_lemmas(), self.heartbeats)


def candidates(
    preface: str, openings: Sequence[str], closers: Sequence[str], facts: Facts
) -> Iterator[Candidate]:
    return (Candidate(preface, it, closer, facts) for closer in closers for it in openings)


def _listed(names: Sequence[str]) -> str:
    return f" [{', '.join(names)}]" if names else ""


def _wrapped(tactic: str) -> str:
    """Broken after the commas of its lists."""
    if "\n" in tactic:
        return tactic
    lines = [""]
    for part in tactic.replace(", ", ",\n").splitlines():
        if lines[-1].strip() and len(lines[-1]) + len(part) + len("   ") > LINE_WIDTH:
            lines.append(f"  {part}")
        else:
            lines[-1] += f" {part}" if lines[-1] else part
    return "\n".join(lines)
