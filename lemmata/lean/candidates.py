"""Short proofs: an opening, and then Lean's automation with the definitions and lemmas."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lemmata.lean.place import LINE_WIDTH, Lemma, Tactics
from lemmata.lean.problem import Problem

# What closes the cases, the plainest first. The fields stand for lists of arguments.
QUICK = ("simp_all{simp}", "grind{grind}")
THOROUGH = ("simp_all{simp} <;> grind{grind}", "grind{unfolding}", "simp_all{laws}")


@dataclass(frozen=True)
class Facts:
    """What a proof may cite."""

    problem: Problem
    definitions: tuple[str, ...] = ()
    # Inductive predicates, which only `grind` takes.
    predicates: tuple[str, ...] = ()
    # The user's theorems, and those of Lean's library that its automation may lack.
    theorems: tuple[str, ...] = ()
    laws: tuple[str, ...] = ()
    lemmas: tuple[Lemma, ...] = ()

    def without(self, names: Collection[str]) -> Facts:
        def kept(cited: Sequence[str]) -> tuple[str, ...]:
            return tuple(each for each in cited if each not in names)

        return Facts(
            self.problem,
            kept(self.definitions),
            kept(self.predicates),
            kept(self.theorems),
            kept(self.laws),
            tuple(each for each in self.lemmas if each.name not in names),
        )

    def with_lemmas(self, lemmas: Iterable[Lemma | None]) -> Facts:
        return replace(self, lemmas=tuple(dict.fromkeys([*self.lemmas, *filter(None, lemmas)])))


@dataclass(frozen=True)
class Candidate:
    # Lines that come before all else.
    preface: str
    opening: str
    closer: str
    facts: Facts

    def tactics(self, names_lemmas: bool) -> Tactics:
        facts, problem = self.facts, self.facts.problem
        cited = [*facts.theorems, *(each.name for each in facts.lemmas if names_lemmas)]
        simp = [*facts.definitions, *cited, *(f"-{each}" for each in problem.unproved_simp)]
        barred = [f"-{each}" for each in problem.unproved_grind]
        rules = [*facts.predicates, *(f"cases {each}" for each in facts.predicates)]
        grind = [*facts.definitions, *rules]
        whole = [f"{each}.eq_def" for each in facts.definitions]
        closer = self.closer.format(
            simp=_listed(simp),
            laws=_listed([*simp, *facts.laws]),
            grind=_listed([*grind, *cited, *barred]),
            # Then it splits on what a definition matches, where its equations would not apply.
            unfolding=_listed([*whole, *rules, *cited, *barred]),
        )
        if not self.opening:
            body = closer
        elif len(self.opening) + len(closer) + len("   <;> ") <= LINE_WIDTH:
            body = f"{self.opening} <;> {closer}"
        else:
            body = f"{self.opening}\nall_goals {closer}"
        return Tactics(self.preface + body, facts.lemmas)


def candidates(
    preface: str, openings: Sequence[str], closers: Sequence[str], facts: Facts
) -> Iterator[Candidate]:
    return (Candidate(preface, it, closer, facts) for closer in closers for it in openings)


def _listed(names: Sequence[str]) -> str:
    return f" [{', '.join(names)}]" if names else ""
