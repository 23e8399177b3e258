"""How hard a proved outcome was."""

from typing import Protocol

from lemmata.prover.outcomes import Outcome


class Scorer(Protocol):
    def __call__(self, outcome: Outcome, /) -> float:
        """A number for a proved outcome, higher for a harder one."""


class Surprisal:
    """Minimo's measure: minus the log-probability of the proof under the policy that searched."""

    def __init__(self, per_step: bool) -> None:
        self._per_step = per_step

    def __call__(self, outcome: Outcome) -> float:
        steps = max(len(outcome.actions or []), 1) if self._per_step else 1
        return -(outcome.logprob or 0.0) / steps
