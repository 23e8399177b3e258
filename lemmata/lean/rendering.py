"""From the engine's proof to one that a person would keep.

A step becomes an opening tactic and a call of Lean's automation. Where that does not do for all
that follows, later goals become lemmas: first those that need an induction, and then all.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from lemmata.envs.backend import Rejected
from lemmata.lean.automation import all_proofs, likely_proofs
from lemmata.lean.candidates import (
    BOTH,
    EVALUATING,
    GRIND,
    INVERTING,
    QUICK,
    THOROUGH,
    Candidate,
    Facts,
    candidates,
)
from lemmata.lean.literal import Literal
from lemmata.lean.naming import lemma_names
from lemmata.lean.openings import Openings
from lemmata.lean.place import Lemma, Place, Tactics, Target, cited_lemmas
from lemmata.lean.problem import Known, Symbol
from lemmata.lean.statements import Claim, claim_of
from lemmata.lean.stating import stated, target_for
from lemmata.lean.steps import Step, steps_of
from lemmata.lean.translation import Translation
from lemmata.lean.trials import MOST_FAILURES, Trials
from lemmata.lean.unfoldings import unfolding_claims
from lemmata.logic.scripts import Theorem


class Renderer:
    def __init__(
        self, place: Place, translation: Translation, known: Mapping[str, Known], trials: Trials
    ) -> None:
        self._place, self._translation, self._problem = place, translation, translation.problem
        self._known, self._trials = known, trials
        self._literal = Literal(place, translation, known)
        self._theorems: dict[str, Theorem] = {}
        self._lemmas: dict[Claim, Lemma | None] = {}
        # Those that had no script. Each may serve the next, and the goal.
        self._guessed: list[Lemma] = []
        self._names: set[str] = set()
        self._failures_on_steps = 0

    def add_theorems(self, theorems: Iterable[Theorem]) -> None:
        """Those that the engine's scripts cite. Lean's automation proves one that has no script."""
        self._theorems |= {each.name: each for each in theorems}

    def direct_proof(self, step: Step, target: Target) -> Tactics | None:
        """One that needs none of the engine's lemmas."""
        return self._trials.first(self._direct_candidates(step, target), target)

    def proof(self, step: Step, target: Target) -> Tactics | None:
        short = chain(self._direct_candidates(step, target), self._candidates(step, target))
        if found := self._trials.first(short, target):
            return found
        cited = {it.name: (it, lemma) for it in self._invented(step) if (lemma := self.lemma(it))}
        facts = self._unfolded(self._facts([step.goal], step.all_rules()))
        facts = facts.with_lemmas(lemma for _, lemma in cited.values())
        # If the lemmas took all the time, the likeliest proofs from them are yet to be tried.
        openings = self._ways(step.goal, target).of(step)[:1]
        with self._trials.overtime():
            found = self._trials.first(candidates(target.preface, openings, QUICK, facts), target)
        return found or self._literal.proof(
            Theorem("goal", str(step.goal), step.script), cited, target
        )

    def shortcut(self, goal: Claim, proof: Tactics, target: Target) -> Tactics:
        """Lean's automation may do with just the lemmas that the others of `proof` rest on."""
        lemmas = cited_lemmas([proof])
        basic = [it for it in lemmas if not cited_lemmas([it.proof]) and not it.proof.is_literal]
        if not basic or len(basic) == len(lemmas):
            return proof
        facts = self._unfolded(self._facts([goal], [])).with_lemmas(basic)
        openings = self._ways(goal, target).guesses()[:1]
        return (
            self._trials.first(candidates(target.preface, openings, QUICK, facts), target) or proof
        )

    def lemma(self, theorem: Theorem) -> Lemma | None:
        step = steps_of(theorem.statement, theorem.script)
        if theorem.script:
            return self._lemma(step.goal, partial(self.proof, step))
        lemma = self._lemma(step.goal, partial(self._likely_proof, step.goal))
        self._guessed += [lemma] if lemma else []
        return lemma

    def follows(self, claim: Claim, lemmas: Sequence[Lemma]) -> bool:
        """Whether `grind` proves it from these, with no definition."""
        with suppress(Rejected):
            lemma, names = stated(self._place, self._problem, claim)
            lemma = replace(lemma, name="_follows")
            target = target_for(self._place, self._problem, claim, lemma, names)
            proof = Candidate("", "", GRIND, Facts().with_lemmas(lemmas))
            return target.trial(proof.tactics(names_lemmas=True)).error is None
        return False

    def unaided(self, goal: Claim, target: Target) -> Tactics | None:
        """For the problem's goal, if the engine has no proof of it."""
        hints, facts = self._problem.hints, self._facts([goal], [*self._known])
        predicates = _distinct([*facts.predicates, *hints.predicates])
        facts = replace(
            facts,
            definitions=_distinct([*facts.definitions, *hints.definitions]),
            predicates=predicates,
            inverted=predicates,
            theorems=_distinct([*facts.theorems, *hints.theorems]),
        ).with_lemmas(self._guessed)
        guesses = self._ways(goal, target).guesses()
        if self._problem.notes or not guesses:
            guesses = list(dict.fromkeys([*guesses, *hints.others]))
        guesses = [*guesses[:1], *hints.pointwise, *guesses[1:]]
        proofs = all_proofs(target, guesses, facts, self._unfolded)
        return self._trials.first(chain(_evaluations(goal, target), proofs), target, math.inf)

    def _likely_proof(self, goal: Claim, target: Target) -> Tactics | None:
        facts = self._unfolded(self._facts([goal], [*self._known])).with_lemmas(self._guessed)
        guesses = self._ways(goal, target).guesses()
        return self._trials.first(likely_proofs(target, guesses, facts), target)

    def _lemma(self, claim: Claim, prove: Callable[[Target], Tactics | None]) -> Lemma | None:
        if claim not in self._lemmas:
            self._lemmas[claim] = None
            with suppress(Rejected):
                self._lemmas[claim] = self._new_lemma(claim, prove)
        return self._lemmas[claim]

    def _new_lemma(self, claim: Claim, prove: Callable[[Target], Tactics | None]) -> Lemma | None:
        lemma, names = stated(self._place, self._problem, claim)
        if earlier := self._place.lemma_like(lemma):
            return earlier
        free = (it for it in lemma_names(self._problem, claim) if it not in self._names)
        lemma = replace(lemma, name=next(it for it in free if not self._place.is_taken(it)))
        self._names.add(lemma.name)
        if proof := prove(target_for(self._place, self._problem, claim, lemma, names)):
            return replace(lemma, proof=proof)
        self._names.remove(lemma.name)
        return None

    def _quickly(self, step: Step, target: Target) -> Tactics | None:
        """All the steps that need no induction share one allowance of failures."""
        before, left = len(self._trials.failures), MOST_FAILURES - self._failures_on_steps
        if left <= 0:
            return None
        proof = self._trials.first(self._candidates(step, target, is_thorough=False), target, left)
        self._failures_on_steps += len(self._trials.failures) - before
        return proof

    def _direct_candidates(self, step: Step, target: Target) -> Iterator[Candidate]:
        ways, preface = self._ways(step.goal, target), target.preface
        facts = self._facts([step.goal], step.all_rules())
        yield from _evaluations(step.goal, target)
        yield from candidates(preface, target.derivations, [GRIND], replace(facts, inverted=()))
        facts = self._unfolded(facts)
        yield from candidates(preface, ways.by_cases_of_calls(), QUICK, facts)
        yield from candidates(preface, ways.of(step), QUICK, facts)
        if self._invented(step) or any(step.next_inductions()):
            closers = [GRIND, BOTH] if self._guessed else [GRIND]
            facts = facts.with_lemmas(self._guessed)
            yield from candidates(preface, ways.guesses()[:1], closers, facts)

    def _candidates(
        self, step: Step, target: Target, is_thorough: bool = True
    ) -> Iterator[Candidate]:
        """Each lemma is rendered only when the proofs that do without it have failed."""
        ways, invented = self._ways(step.goal, target), self._invented(step)
        openings, inductions = ways.of(step), [*step.next_inductions()]
        claims = [step.goal, *(claim_of(each.statement) for each in invented)]
        facts = self._unfolded(self._facts(claims, step.all_rules()))

        def each_of(closers: Sequence[str], given: Facts) -> Iterator[Candidate]:
            return candidates(target.preface, openings, closers, given)

        facts = facts.with_lemmas(map(self.lemma, invented))
        if is_thorough and invented and inductions:
            yield from each_of(QUICK, facts)
        facts = facts.with_lemmas(
            self._lemma(it.goal, partial(self.proof, it)) for it in inductions
        )
        yield from each_of(QUICK, facts)
        if is_thorough:
            yield from candidates(target.preface, ways.with_splits(step), QUICK, facts)
            yield from each_of(THOROUGH, facts)
            yield from likely_proofs(target, ways.guesses(), facts)
        others = (each for each in step.children if each not in inductions)
        lemmas = (self._lemma(it.goal, partial(self._quickly, it)) for it in others)
        yield from each_of(QUICK, facts.with_lemmas(lemmas))

    def _ways(self, goal: Claim, target: Target) -> Openings:
        return Openings(self._place, self._translation, goal, target.names)

    def _invented(self, step: Step) -> list[Theorem]:
        return [self._theorems[rule] for rule in step.all_rules() if rule in self._theorems]

    def _facts(self, claims: Sequence[Claim], rules: Sequence[str]) -> Facts:
        known = [self._known[rule] for rule in rules if rule in self._known]
        stated_in = [*claims, *(each.statement for each in known if each.is_users)]
        reached = self._problem.reached(name for each in stated_in for name in each.symbols())
        named = [it for it in reached if it.kind == "constant" and it.constant]
        predicates = _distinct(it.constant for it in named if it.is_predicate and not it.is_core)
        laws = [each.name for each in known if not each.is_users]
        cores = (it.constant for it in named if it.is_core and not it.is_predicate)
        return Facts(
            _distinct(it.constant for it in named if not it.is_predicate and not it.is_core),
            predicates,
            predicates,
            _distinct(each.name for each in known if each.is_users),
            _distinct([*laws, *cores]),
            reducible=self._problem.hints.reducible,
            unproved_simp=tuple(self._problem.unproved_simp),
            unproved_grind=tuple(self._problem.unproved_grind),
        )

    def _unfolded(self, facts: Facts) -> Facts:
        """With the unfoldings of its predicates, and of all notation."""
        lemmas, unfolded, whole = list[Lemma](), list[str](), list[str]()
        for symbol in self._problem.symbols:
            if symbol.kind == "method" or symbol.constant in facts.predicates:
                claims = unfolding_claims(self._translation, symbol)
                own = [self._lemma(it, partial(self._unfolding, symbol)) for it in claims]
                lemmas += filter(None, own)
                (unfolded if own and all(own) else whole).append(symbol.constant or "")
        unfolded = [each for each in unfolded if each not in whole]
        return replace(facts, unfoldings=tuple(dict.fromkeys(lemmas)), unfolded=tuple(unfolded))

    def _unfolding(self, symbol: Symbol, target: Target) -> Tactics | None:
        own = _distinct([symbol.constant])
        closers = [GRIND, INVERTING] if symbol.is_predicate else ["rfl"]
        facts = Facts(predicates=own, inverted=own)
        return self._trials.first(candidates("", [""], closers, facts), target)


def _evaluations(goal: Claim, target: Target) -> Iterator[Candidate]:
    is_closed = not goal.variables and not goal.hypotheses
    return candidates(target.preface, [""], EVALUATING if is_closed else (), Facts())


def _distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
