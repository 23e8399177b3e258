"""Where a proof would have been stuck without a lemma that it cites."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lemmata.logic.theory import Theory
from lemmata.prover.results import Proof
from lemmata.prover.search import search_unscored
from lemmata.prover.settings import SearchSettings

_EXPANSIONS, _SUBGOALS = 12, 2
# Each lemma costs a theory without it, and each of its proofs a search.
_MAX_LEMMAS, _MAX_PROOFS = 24, 6


class Need(NamedTuple):
    stuck: str
    lemma: str


def needs(
    theory: Theory, rules: Theory, proofs: Iterable[Proof], settings: SearchSettings
) -> Iterator[Need]:
    """`rules` is `theory` with lemmas. One that a short search does without was not needed."""
    citing = defaultdict[str, list[str]](list)
    for proof in proofs:
        for name in proof.rules:
            citing[name].append(proof.statement)
    short = dataclasses.replace(
        settings.without_harvest(), expansions=_EXPANSIONS, max_subgoals=_SUBGOALS, timeout=None
    )
    newest_first = (lemma for lemma in reversed(rules.lemmas) if lemma[1] in citing)
    for _, name, lemma in itertools.islice(newest_first, _MAX_LEMMAS):
        others = theory.with_lemmas([each for each in rules.lemmas if each[1] != name])
        for result in search_unscored(others, citing[name][:_MAX_PROOFS], short, None):
            if result.found is None:
                yield from (Need(stuck, lemma) for stuck in result.subgoals or [result.statement])
