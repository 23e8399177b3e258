"""From the engine's proof to one that a person would keep.

A step becomes an opening tactic and a call of Lean's automation. Where that does not do for all
that follows, later goals become lemmas: first those that need an induction, and then all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from lemmata.envs.backend import Rejected
from lemmata.lean.candidates import QUICK, THOROUGH, Candidate, Facts, candidates
from lemmata.lean.literal import Literal
from lemmata.lean.naming import lemma_names
from lemmata.lean.openings import Openings
from lemmata.lean.place import Lemma, Place, Tactics, Target, Verdict
from lemmata.lean.problem import Known
from lemmata.lean.statements import Claim, claim_of
from lemmata.lean.stating import stated
from lemmata.lean.steps import Step, steps_of
from lemmata.lean.translation import Translation
from lemmata.logic.scripts import Theorem

# Of the inductions that are tried where the engine names none.
_MOST_GUESSES = 4
# Of short proofs that fail: for one statement, and for all the steps that need no induction.
_MOST_FAILURES = 40


class Renderer:
    """`has_time` is asked before each trial of a short proof."""

    def __init__(
        self,
        place: Place,
        translation: Translation,
        known: Mapping[str, Known],
        theorems: Sequence[Theorem],
        has_time: Callable[[], bool],
    ) -> None:
        self._place, self._translation, self._problem = place, translation, translation.problem
        self._known, self._theorems = known, {each.name: each for each in theorems}
        self._has_time, self._literal = has_time, Literal(place, translation, known)
        self._lemmas: dict[Claim, Lemma | None] = {}
        self._names: set[str] = set()
        self._names_lemmas = not place.has_local_lemmas
        self._failures_on_steps = 0

    def proof(self, step: Step, target: Target) -> Tactics | None:
        if short := self._first(self._candidates(step, target), target, set()):
            return short
        invented = [self._theorems[rule] for rule in step.all_rules() if rule in self._theorems]
        cited = {it.name: (it, lemma) for it in invented if (lemma := self.lemma(it.name))}
        return self._literal.proof(Theorem("goal", str(step.goal), step.script), cited, target)

    def lemma(self, name: str) -> Lemma | None:
        """For one of the engine's theorems."""
        theorem = self._theorems[name]
        return self._lemma(steps_of(theorem.statement, theorem.script), self.proof)

    def unaided(self, goal: Claim, target: Target, tried: set[Tactics]) -> Tactics | None:
        """For a goal that the engine has no proof of. Adds to the proofs that were `tried`."""
        users = tuple(dict.fromkeys(it.name for it in self._known.values() if it.is_users))
        facts = replace(self._facts([goal], []), theorems=users)
        guesses = Openings(self._place, self._translation, goal, target.names).guesses()
        openings = ["", *guesses[:_MOST_GUESSES]]
        closers = ("grind{grind}", "simp_all{simp} <;> grind{grind}")
        return self._first(candidates(target.preface, openings, closers, facts), target, tried)

    def _lemma(self, step: Step, prove: Callable[[Step, Target], Tactics | None]) -> Lemma | None:
        if (goal := step.goal) not in self._lemmas:
            free = (it for it in lemma_names(self._problem, goal) if it not in self._names)
            name = next(each for each in free if not self._place.is_taken(each))
            self._names.add(name)
            self._lemmas[goal], trial = None, self._place.try_lemma
            with suppress(Rejected):
                lemma, names = stated(self._place, self._problem, goal, name)
                proof = prove(step, Target(names, lambda it: trial(replace(lemma, proof=it))))
                self._lemmas[goal] = proof and replace(lemma, proof=proof)
        return self._lemmas[goal]

    def _quickly(self, step: Step, target: Target) -> Tactics | None:
        if self._failures_on_steps >= _MOST_FAILURES:
            return None
        tried: set[Tactics] = set()
        proof = self._first(self._candidates(step, target, is_thorough=False), target, tried)
        self._failures_on_steps += len(tried) - bool(proof)
        return proof

    def _candidates(
        self, step: Step, target: Target, is_thorough: bool = True
    ) -> Iterator[Candidate]:
        """Each lemma is rendered only when the proofs that do without it have failed."""
        ways = Openings(self._place, self._translation, step.goal, target.names)
        openings, rules, inductions = ways.of(step), step.all_rules(), [*step.next_inductions()]
        invented = [self._theorems[rule] for rule in rules if rule in self._theorems]
        facts = self._facts([step.goal, *(claim_of(each.statement) for each in invented)], rules)

        def each_of(closers: Sequence[str], given: Facts) -> Iterator[Candidate]:
            return candidates(target.preface, openings, closers, given)

        if is_thorough:
            own = self._facts([step.goal], rules)
            yield from candidates(target.preface, ways.by_cases_of_calls(), QUICK, own)
        if is_thorough and (invented or inductions):
            yield from each_of(QUICK, self._facts([step.goal], rules))
        facts = facts.with_lemmas(self.lemma(each.name) for each in invented)
        if is_thorough and invented and inductions:
            yield from each_of(QUICK, facts)
        facts = facts.with_lemmas(self._lemma(each, self.proof) for each in inductions)
        yield from each_of(QUICK, facts)
        if is_thorough:
            yield from candidates(target.preface, ways.with_splits(step), QUICK, facts)
            yield from each_of(THOROUGH, facts)
        others = (self._lemma(it, self._quickly) for it in step.children if it not in inductions)
        yield from each_of(QUICK, facts.with_lemmas(others))

    def _facts(self, claims: Sequence[Claim], rules: Sequence[str]) -> Facts:
        known = [self._known[rule] for rule in rules if rule in self._known]
        stated_in = [*claims, *(each.statement for each in known if each.is_users)]
        reached = self._problem.reached(name for each in stated_in for name in each.symbols())
        own = [it for it in reached if it.kind == "constant" and it.constant]
        return Facts(
            self._problem,
            _distinct(it.constant for it in own if not it.is_predicate and not it.is_core),
            _distinct(it.constant for it in own if it.is_predicate and not it.is_core),
            _distinct(each.name for each in known if each.is_users),
            _distinct(
                [
                    *(each.name for each in known if not each.is_users),
                    *(it.constant for it in own if it.is_core and not it.is_predicate),
                ]
            ),
        )

    def _first(
        self, proofs: Iterable[Candidate], target: Target, tried: set[Tactics]
    ) -> Tactics | None:
        for candidate in proofs:
            if not self._has_time() or len(tried) >= _MOST_FAILURES:
                return None
            if (tactics := candidate.tactics(self._names_lemmas)) not in tried:
                tried.add(tactics)
                if (verdict := target.trial(tactics)).error is None:
                    return self._pruned(candidate, verdict, target).tactics(self._names_lemmas)
        return None

    def _pruned(self, best: Candidate, verdict: Verdict, target: Target) -> Candidate:
        """Without its opening, and without each theorem, if it can be. The linter knows of more."""

        def consider(shorter: Candidate) -> None:
            nonlocal best, verdict
            if shorter != best and self._has_time():
                reply = target.trial(shorter.tactics(self._names_lemmas))
                best, verdict = (best, verdict) if reply.error else (shorter, reply)

        cited = [*best.facts.theorems, *(each.name for each in reversed(best.facts.lemmas))]
        if cited:
            consider(replace(best, opening=""))
        if "grind" in best.closer or verdict.remarks is None:
            for name in [*cited, *(best.facts.definitions if "grind" not in best.closer else ())]:
                consider(replace(best, facts=best.facts.without([name])))
        consider(replace(best, facts=best.facts.without(verdict.unused_arguments())))
        return best


def _distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
