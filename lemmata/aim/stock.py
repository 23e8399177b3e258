"""What a campaign has proved, and which of it the simplifier is given."""

import itertools
import random
from collections.abc import Iterable, Sequence

from lemmata.logic.lemmas import Lemma
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import Proof, count_steps
from lemmata.prover.settings import Tuning

_TUNING = Tuning()


def leftovers(rules: Theory, statements: Sequence[str]) -> list[list[str] | None]:
    """What `simplify` leaves of each; None if it does not end."""
    return Analyser(rules, _TUNING).simplified(statements)


def extended(rules: Theory, name: str, statement: str, is_pinned: bool = False) -> Theory | None:
    """None if the statement follows at once, or would make rewriting go round in circles."""
    if not is_pinned and not leftovers(rules, [statement])[0]:
        return None
    number = rules.lemmas[-1][0] + 1 if rules.lemmas else 0
    more = rules.with_lemmas([(number, name, statement)])
    return None if leftovers(more, [statement])[0] is None else more


class Stock:
    """Each lemma cites only earlier ones."""

    def __init__(self, theory: Theory, reserved: Iterable[str]) -> None:
        self.theory = theory
        self.lemmas: list[Lemma] = []
        # The theory with the lemmas on offer.
        self.rules = theory
        # The names of the lemmas that are on offer even if they seem redundant.
        self.pinned: set[str] = set()
        self._proved: set[str] = set()
        taken = set(reserved)
        stems = (f"derived{'_' * count}" for count in itertools.count(1))
        self._prefixes = (it for it in stems if not any(name.startswith(it) for name in taken))
        numbered = (f"lemma_{number}" for number in itertools.count(1))
        self._names = (n for n in numbered if n not in taken and not theory.engine.declares(n))

    def new_name(self) -> str:
        return next(self._names)

    def new_prefix(self) -> str:
        """With a number after it, it is the name of no goal and of no other lemma."""
        return next(self._prefixes)

    def grounds(self, proof: Proof) -> bool:
        """Whether all that `proof` cites is proved."""
        declares = self.theory.engine.declares
        return all(rule in self._proved or declares(rule) for rule in proof.rules)

    def is_new(self, statement: str) -> bool:
        return bool(leftovers(self.rules, [statement])[0])

    def add(self, name: str, proof: Proof, round_number: int, is_pinned: bool) -> None:
        """One that adds nothing to the simplifier is kept only for the proofs that cite it."""
        more = extended(self.rules, name, proof.statement, is_pinned)
        self.rules = more or self.rules
        self._keep(name, proof, round_number, is_offered=more is not None)
        if is_pinned:
            self.pinned.add(name)

    def add_derived(self, lemmas: Iterable[tuple[str, Proof]], round_number: int) -> None:
        """The steps of a saturation's proof are of no use as rules."""
        for name, proof in lemmas:
            if name not in self._proved:
                self._keep(name, proof, round_number, is_offered=False)

    def _keep(self, name: str, proof: Proof, round_number: int, is_offered: bool) -> None:
        parts = (proof.statement, proof.script, proof.rules, count_steps(proof), round_number)
        self.lemmas.append(Lemma(name, *parts, is_offered=is_offered))
        self._proved.add(name)

    def without_some(self, share: float, seed: int) -> Theory:
        draw = random.Random(seed)
        kept = [it for it in self.rules.lemmas if draw.random() >= share or it[1] in self.pinned]
        return self.theory.with_lemmas(kept)
