"""The lemma library: which theorems become rules, and which rules are retired."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from lemmata.library.algebra import Law, axioms_of, law_of, turned
from lemmata.library.rearrangement import Rearranger
from lemmata.library.settings import LibrarySettings
from lemmata.library.vacuity import Vacuity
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


@dataclass(frozen=True)
class Candidate:
    """A theorem that could become a lemma."""

    statement: Statement
    # Those of its proof that use a rule.
    steps: int
    # The lemmas on offer, with those admitted just before it.
    library: Sequence[Statement]
    # Whether our own rule would admit it.
    is_recommended: bool


class Admission(Protocol):
    def __call__(self, candidate: Candidate, /) -> bool:
        """True to offer it as a rule."""


class Library:
    """Changes `lemmas` in place. They only grow in number, and each cites only earlier ones."""

    def __init__(
        self, theory: Theory, lemmas: list[Lemma], settings: LibrarySettings, tuning: Tuning
    ) -> None:
        self.lemmas = lemmas
        self._theory, self._settings, self._tuning = theory, settings, tuning
        # A user's. It sees every new theorem, and what it admits is never retired as redundant.
        self.rule: Admission | None = None
        self._parts: dict[str, Statement] = {}
        self._pinned: Collection[str] = ()
        self._axioms, self._is_vacuous = axioms_of(theory), Vacuity(theory, tuning)

    def offered(self) -> list[Lemma]:
        return [lemma for lemma in self.lemmas if lemma.is_offered and self._settings.enabled]

    def rules(self) -> Theory:
        """The theory with the lemmas on offer."""
        return self._with(self.offered())

    def update(
        self, iteration: int, proofs: Sequence[Proof], pinned: Collection[str] = ()
    ) -> dict[str, str]:
        """Learns from an iteration's new theorems. Whatever is `pinned` and proved is on offer.

        Gives those that are not as general as they could be, each with its generalisation.
        """
        self._parts, self._pinned = {}, pinned
        self._read([each.statement for each in self.lemmas] + [each.statement for each in proofs])
        self._give_credit(proofs)
        before, bound = self.offered(), self._settings.max_lemmas
        named = {lemma.statement for lemma in self.lemmas}
        new = [
            Lemma("", proof.statement, proof.script, proof.rules, count_steps(proof), iteration)
            for proof in {proof.statement: proof for proof in proofs}.values()
            if proof.statement not in named
        ]
        general, generalised = self._candidates(new)
        self._admit_fixtures(new)
        self._admit_some(general, new, max(bound - len(before), round(_TURNOVER * bound), 1))
        if len(self.offered()) > len(before) and self.rule is None:
            self._retire_redundant()
        old = [lemma for lemma in before if lemma.is_offered and not self._stays(lemma)]
        old.sort(key=lambda lemma: (1 + lemma.credit) / self._parts[lemma.statement].size ** 3)
        for lemma in old[: max(len(self.offered()) - bound, 0)]:
            lemma.is_offered = False
        return generalised

    def _give_credit(self, proofs: Sequence[Proof]) -> None:
        uses = Counter(rule for proof in proofs for rule in proof.rules)
        for lemma in self.lemmas:
            lemma.credit = round(_DECAY * lemma.credit + uses[lemma.name] * (lemma.steps - 1), 3)

    def _admit_fixtures(self, new: Sequence[Lemma]) -> None:
        """The pinned; and one statement of each law such as associativity, however redundant it
        seems, since rewriting needs it."""
        known = set(map(law_of, self._known(self.offered())))
        for lemma in [*(each for each in self.lemmas if not each.is_offered), *new]:
            law = self._law(lemma)
            if lemma.statement in self._pinned or (law is not None and law not in known):
                self._admit(lemma)
                known.add(law)
        # Beside its mirror image, a pinned equation could make rewriting go round in circles.
        pins = [self._parts[e.statement] for e in self.offered() if e.statement in self._pinned]
        mirrored = {turned(self._theory, pin) for pin in pins}
        for lemma in self.offered():
            if lemma.statement in mirrored and lemma.statement not in self._pinned:
                lemma.is_offered, lemma.is_redundant = False, True

    def _admit_some(self, general: Sequence[Lemma], new: Sequence[Lemma], room: int) -> None:
        recommendable = {lemma.statement for lemma in general}
        candidates = general if self.rule is None else self._simplest_first(new)
        offered = self.offered()
        analyser, rearranger = self._analyser(offered), Rearranger(self._known(offered))
        for lemma in candidates:
            if room == 0:
                return
            if lemma.name and lemma.is_offered:
                continue
            statement = self._parts[lemma.statement]
            admits = (
                lemma.statement in recommendable
                and self._has_place(lemma, *analyser.appraisals([lemma.statement]))
                and not rearranger.gives(statement)
                and not self._is_vacuous(statement)
            )
            if self.rule is not None:
                library = tuple(self._parts[each.statement] for each in self.offered())
                admits = self.rule(Candidate(statement, lemma.steps, library, admits))
            if admits:
                self._admit(lemma)
                rearranger.add(statement)
                analyser, room = self._analyser(self.offered()), room - 1

    def _law(self, lemma: Lemma) -> Law | None:
        return law_of(self._parts[lemma.statement]) if self.rule is None else None

    def _stays(self, lemma: Lemma) -> bool:
        return lemma.statement in self._pinned or self._law(lemma) is not None

    def _known(self, lemmas: Iterable[Lemma]) -> list[Statement]:
        return [*self._axioms, *(self._parts[lemma.statement] for lemma in lemmas)]

    def _candidates(self, new: Sequence[Lemma]) -> tuple[list[Lemma], dict[str, str]]:
        """The theorems that are as general as can be, smallest first; and the others made so."""
        max_size = self._settings.max_size or self._theory.engine.scaled(_USUAL_MAX_SIZE)
        # A lemma that others made redundant is needed again if those have been retired.
        lemmas = [lemma for lemma in self.lemmas if lemma.is_redundant]
        lemmas += [lemma for lemma in new if self._parts[lemma.statement].size <= max_size]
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
        # Each law has had its turn, so this is one that is on offer in other words.
        if self._law(lemma) is not None:
            return False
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
        rearranger = Rearranger(self._known(filter(self._law, self.offered())))
        for lemma in self._simplest_first(self.offered()):
            statement = self._parts[lemma.statement]
            if not self._stays(lemma) and (
                self._analyser(simpler).appraisals([lemma.statement])[0].follows_at_once
                or rearranger.gives(statement)
            ):
                lemma.is_offered, lemma.is_redundant = False, True
            else:
                simpler.append(lemma)
                rearranger.add(statement)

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
