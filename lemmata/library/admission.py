"""The lemma library: which theorems become rules, and which rules are retired."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lemmata.logic.lemmas import Lemma, offers
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser, Appraisal, has_hypothesis, statement_size
from lemmata.prover.results import Proof, count_steps
from lemmata.prover.settings import Tuning

# What is left of a lemma's credit after an iteration.
_DECAY = 0.8
# Only rewriting makes a shorter proof worth a rule of its own.
_MIN_STEPS_UNLESS_EQUATION = 3
# A full library takes in this share of its size in an iteration, so that most lemmas are proven.
_TURNOVER = 0.1
# An odd hypothesis has endless consequences, which would crowd out the rest.
_CONDITIONAL_SHARE = 0.125


@dataclass
class LibrarySettings:
    """The keys under `library`."""

    enabled: bool = True
    max_lemmas: int = 64
    # In symbols, not counting quantifiers.
    max_size: int = 20


class Library:
    """Changes `lemmas` in place. They only grow in number, and each cites only earlier ones."""

    def __init__(self, theory: Theory, lemmas: list[Lemma], settings: LibrarySettings) -> None:
        self._theory, self._lemmas, self._settings = theory, lemmas, settings

    def update(self, iteration: int, proofs: Sequence[Proof]) -> list[str]:
        """Learns from an iteration's new theorems. Gives more general statements worth a try."""
        self._give_credit(proofs)
        before, bound = self._offered(), self._settings.max_lemmas
        rules = self._rules(before)
        candidates, suggestions = self._candidates(rules, iteration, proofs)
        room = max(bound - len(before), round(_TURNOVER * bound), 1)
        admitted: list[Lemma] = []
        for lemma in candidates:
            if len(admitted) == room:
                break
            if self._has_place(lemma, *self._analyser(rules).appraisals([lemma.statement])):
                admitted.append(self._admit(lemma))
                rules = self._rules(self._offered())
        if admitted:
            self._retire_redundant()
        old = [lemma for lemma in before if lemma.is_offered]
        old.sort(key=lambda lemma: (1 + lemma.credit) / statement_size(lemma.statement) ** 3)
        for lemma in old[: max(len(self._offered()) - bound, 0)]:
            lemma.is_offered = False
        return suggestions

    def _give_credit(self, proofs: Sequence[Proof]) -> None:
        uses = Counter(rule for proof in proofs for rule in proof.rules)
        for lemma in self._lemmas:
            lemma.credit = round(_DECAY * lemma.credit + uses[lemma.name] * (lemma.steps - 1), 3)

    def _candidates(
        self, rules: Theory, iteration: int, proofs: Sequence[Proof]
    ) -> tuple[list[Lemma], list[str]]:
        """The theorems that are as general as can be, smallest first; and the others made so."""
        # A lemma that others made redundant is needed again if those have been retired.
        lemmas = [lemma for lemma in self._lemmas if lemma.is_redundant]
        named = {lemma.statement for lemma in self._lemmas}
        lemmas += [
            Lemma("", proof.statement, proof.script, proof.rules, count_steps(proof), iteration)
            for proof in proofs
            if statement_size(proof.statement) <= self._settings.max_size
            and proof.statement not in named
        ]
        generalisations = self._analyser(rules).generalisations([each.statement for each in lemmas])
        pairs = [(lemma, each) for lemma, each in zip(lemmas, generalisations, strict=True) if each]
        general = [
            lemma for lemma, general_form in pairs if _is_reordering(lemma.statement, general_form)
        ]
        return self._simplest_first(general), [
            each for lemma, each in pairs if not _is_reordering(lemma.statement, each)
        ]

    def _has_place(self, lemma: Lemma, appraisal: Appraisal) -> bool:
        if appraisal.follows_at_once or appraisal.is_reducible or appraisal.is_prolific:
            return False
        if appraisal.is_equation and not appraisal.hypotheses:
            return True
        if appraisal.is_equation:
            conditional = sum(has_hypothesis(each.statement) for each in self._offered())
            if conditional >= _CONDITIONAL_SHARE * self._settings.max_lemmas:
                return False
        return lemma.steps >= _MIN_STEPS_UNLESS_EQUATION

    def _admit(self, lemma: Lemma) -> Lemma:
        if not lemma.name:
            taken = {each.name for each in self._lemmas}
            names = (f"lemma_{number}" for number in itertools.count(len(self._lemmas) + 1))
            lemma.name = next(
                n for n in names if n not in taken and not self._theory.engine.declares(n)
            )
            self._lemmas.append(lemma)
        lemma.is_offered, lemma.is_redundant = True, False
        return lemma

    def _retire_redundant(self) -> None:
        """Only simpler lemmas can replace one, or equals would retire each other in turn."""
        simpler: list[Lemma] = []
        for lemma in self._simplest_first(self._offered()):
            if (
                self._analyser(self._rules(simpler))
                .appraisals([lemma.statement])[0]
                .follows_at_once
            ):
                lemma.is_offered, lemma.is_redundant = False, True
            else:
                simpler.append(lemma)

    def _simplest_first(self, lemmas: Sequence[Lemma]) -> list[Lemma]:
        appraisals = self._analyser(self._theory).appraisals([lemma.statement for lemma in lemmas])
        ranked = sorted(
            zip(lemmas, appraisals, strict=True),
            key=lambda pair: (*_complexity(pair[0].statement), not pair[1].is_oriented),
        )
        return [lemma for lemma, _ in ranked]

    def _analyser(self, rules: Theory) -> Analyser:
        return Analyser(rules, Tuning())

    def _offered(self) -> list[Lemma]:
        return [lemma for lemma in self._lemmas if lemma.is_offered]

    def _rules(self, lemmas: Sequence[Lemma]) -> Theory:
        names = {lemma.name for lemma in lemmas}
        return self._theory.with_lemmas([each for each in offers(self._lemmas) if each[1] in names])


def _complexity(statement: str) -> tuple[int, int]:
    """Of two statements of one size, that with more variables is the more general."""
    return statement_size(statement), -statement.count(" : ")


def _is_reordering(statement: str, general_form: str) -> bool:
    """A generalisation may differ from a general statement only in the order of its quantifiers."""
    return _complexity(statement) == _complexity(general_form)
