"""A scorer: a theorem counts as hard if later proofs have found lemmas of its form useful.

The conjecturer is prompted with the hardest label, so it learns to pose more of that form.

lemmata bootstrap theory=nat-mul +plugins.scorer._target_=examples.plugins.usefulness.Usefulness
"""

import math
from collections import Counter
from collections.abc import Sequence

from lemmata.plugins import Outcome, Statement


def form(statement: Statement) -> str:
    return f"{sorted(statement.symbols)} {len(statement.variables)} {len(statement.hypotheses)}"


class Usefulness:
    def __init__(self) -> None:
        self.citations = Counter[str]()

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        self.citations.update(form(lemma) for each in outcomes for lemma in each.lemmas)

    def __call__(self, outcome: Outcome) -> float:
        # Among theorems that are as useful, the more surprising proof wins, as it does by default.
        surprise = math.tanh(-(outcome.logprob or 0.0) / 10)
        return self.citations[form(outcome.statement)] + surprise

    def state_dict(self) -> dict[str, int]:
        return dict(self.citations)

    def load_state_dict(self, state: dict[str, int]) -> None:
        self.citations = Counter(state)
