"""The lemma library: which theorems become rules, and which rules are retired."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from lemmata.library.settings import LibrarySettings
from lemmata.logic.lemmas import Lemma, offers
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser, Appraisal
from lemmata.prover.results import Proof, count_steps
from lemmata.prover.settings import Tuning

_USUAL_MAX_SIZE = 20
# What is left of a lemma's credit after an iteration.
_DECAY = 0.8
# Only rewriting makes a shorter proof worth a rule of its own.
_MIN_STEPS_UNLESS_EQUATION = 3
# A full library takes in this share of its size in an iteration, so that most lemmas are proven.
_TURNOVER = 0.1
# An odd hypothesis has endless consequences, which would crowd out the rest.
_CONDITIONAL_SHARE = 0.125


class Library:
    """Changes `lemmas` in place. They only grow in number, and each cites only earlier ones."""

    def __init__(
        self, theory: Theory, lemmas: list[Lemma], settings: LibrarySettings, tuning: Tuning
    ) -> None:
        self.lemmas = lemmas
        self._theory, self._settings, self._tuning = theory, settings, tuning
        self._parts: dict[str, Statement] = {}

    def offered(self) -> list[Lemma]:
        return [lemma for lemma in self.lemmas if lemma.is_offered and self._settings.enabled]

    def rules(self) -> Theory:
        """The theory with the lemmas on offer."""
        return self._with(self.offered())

    def update(self, iteration: int, proofs: Sequence[Proof]) -> dict[str, str]:
        """Learns from an iteration's new theorems.

        Gives those that are not as general as they could be, each with its generalisation.
        """
        self._parts = {}
        self._read([each.statement for each in self.lemmas] + [each.statement for each in proofs])
        self._give_credit(proofs)
        before, bound = self.offered(), self._settings.max_lemmas
        candidates, generalised = self._candidates(iteration, proofs)
        room = max(bound - len(before), round(_TURNOVER * bound), 1)
        analyser, admitted = self._analyser(before), 0
        for lemma in candidates:
            if admitted == room:
                break
            if self._has_place(lemma, *analyser.appraisals([lemma.statement])):
                self._admit(lemma)
                analyser, admitted = self._analyser(self.offered()), admitted + 1
        if admitted:
            self._retire_redundant()
        old = [lemma for lemma in before if lemma.is_offered]
        old.sort(key=lambda lemma: (1 + lemma.credit) / self._parts[lemma.statement].size ** 3)
        for lemma in old[: max(len(self.offered()) - bound, 0)]:
            lemma.is_offered = False
        return generalised

    def _give_credit(self, proofs: Sequence[Proof]) -> None:
        uses = Counter(rule for proof in proofs for rule in proof.rules)
        for lemma in self.lemmas:
            lemma.credit = round(_DECAY * lemma.credit + uses[lemma.name] * (lemma.steps - 1), 3)

    def _candidates(
        self, iteration: int, proofs: Sequence[Proof]
    ) -> tuple[list[Lemma], dict[str, str]]:
        """The theorems that are as general as can be, smallest first; and the others made so."""
        max_size = self._settings.max_size or self._theory.engine.scaled(_USUAL_MAX_SIZE)
        # A lemma that others made redundant is needed again if those have been retired.
        lemmas = [lemma for lemma in self.lemmas if lemma.is_redundant]
        named = {lemma.statement for lemma in self.lemmas}
        lemmas += [
            Lemma("", proof.statement, proof.script, proof.rules, count_steps(proof), iteration)
            for proof in proofs
            if self._parts[proof.statement].size <= max_size and proof.statement not in named
        ]
        forms = self._analyser(self.offered()).generalisations([e.statement for e in lemmas])
        self._read(filter(None, forms))
        general, generalised = [], {}
        for lemma, form in zip(lemmas, forms, strict=True):
            # Generalising a general statement changes at most the order of its parts.
            if form and self._complexity(form) == self._complexity(lemma.statement):
                general.append(lemma)
            elif form:
                generalised[lemma.statement] = form
        return self._simplest_first(general), generalised

    def _has_place(self, lemma: Lemma, appraisal: Appraisal) -> bool:
        if appraisal.follows_at_once or appraisal.is_reducible or appraisal.is_prolific:
            return False
        if appraisal.is_equation and not appraisal.hypotheses:
            return True
        if appraisal.is_equation:
            conditional = sum(bool(self._parts[e.statement].hypotheses) for e in self.offered())
            if conditional >= _CONDITIONAL_SHARE * self._settings.max_lemmas:
                return False
        return lemma.steps >= _MIN_STEPS_UNLESS_EQUATION

    def _admit(self, lemma: Lemma) -> None:
        if not lemma.name:
            taken = {each.name for each in self.lemmas}
            names = (f"lemma_{number}" for number in itertools.count(len(self.lemmas) + 1))
            lemma.name = next(
                n for n in names if n not in taken and not self._theory.engine.declares(n)
            )
            self.lemmas.append(lemma)
        lemma.is_offered, lemma.is_redundant = True, False

    def _retire_redundant(self) -> None:
        """Only simpler lemmas can replace one, or equals would retire each other in turn."""
        simpler: list[Lemma] = []
        for lemma in self._simplest_first(self.offered()):
            if self._analyser(simpler).appraisals([lemma.statement])[0].follows_at_once:
                lemma.is_offered, lemma.is_redundant = False, True
            else:
                simpler.append(lemma)

    def _simplest_first(self, lemmas: Sequence[Lemma]) -> list[Lemma]:
        appraisals = self._analyser([]).appraisals([lemma.statement for lemma in lemmas])
        ranked = sorted(
            zip(lemmas, appraisals, strict=True),
            key=lambda pair: (*self._complexity(pair[0].statement), not pair[1].is_oriented),
        )
        return [lemma for lemma, _ in ranked]

    def _complexity(self, text: str) -> tuple[int, int]:
        """Of two statements of one size, that with more variables is the more general."""
        return self._parts[text].size, -len(self._parts[text].variables)

    def _read(self, texts: Iterable[str]) -> None:
        listed = list(texts)
        self._parts.update(zip(listed, self._theory.statements(listed), strict=True))

    def _analyser(self, lemmas: Sequence[Lemma]) -> Analyser:
        return Analyser(self._with(lemmas), self._tuning)

    def _with(self, lemmas: Sequence[Lemma]) -> Theory:
        names = {lemma.name for lemma in lemmas}
        return self._theory.with_lemmas([each for each in offers(self.lemmas) if each[1] in names])
