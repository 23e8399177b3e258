"""Conjectures that were searched in vain, when there is reason to think that they would not be."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lemmata.posing.backlog import smallest_first, trimmed
from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources
from lemmata.prover.outcomes import FIXED, Outcome

# Each failure counts as this many more symbols.
_SIZE_PER_FAILURE = 2


class Failure(NamedTuple):
    times: int
    # When it last failed: the iteration, and how many lemmas there had been.
    iteration: int
    lemmas: int


class Retries:
    def __init__(self, resources: Resources) -> None:
        # When it is off it still notes failures, so that they are not suggested again.
        self.share = 0.2 if resources.settings.retries else 0.0
        self._resources, self._lemmas = resources, len(resources.library.lemmas)
        self._failed: dict[str, Failure] = {}

    def propose(self, context: Context, count: int) -> list[str]:
        """Smallest first. Without new lemmas the wait doubles, while the policy learns."""
        due = {
            text: last
            for text, last in self._failed.items()
            if self._lemmas > last.lemmas
            or (context.number - last.iteration).bit_length() >= last.times
        }
        return smallest_first(context.theory, due, _penalty)

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        goals = {goal.statement for goal in self._resources.goals}
        for each in outcomes:
            is_given = each.source == FIXED or each.problem in goals
            if each.status in ("unknown", "timeout", "error") and not is_given:
                times = self._failed[each.problem].times if each.problem in self._failed else 0
                self._failed[each.problem] = Failure(times + 1, each.iteration, self._lemmas)
        self._lemmas = len(self._resources.library.lemmas)
        # New lemmas may have made a statement simpler, or left nothing of it to prove.
        failed, restated = self._trimmed(self._failed), dict[str, Failure]()
        forms = self._resources.analyser().generalisations(list(failed))
        for form, failure in zip(forms, failed.values(), strict=True):
            if form:
                restated.setdefault(form, failure)
        self.load_state_dict({"failed": self._trimmed(restated)})

    def state_dict(self) -> dict[str, Any]:
        return {"failed": {text: list(failure) for text, failure in self._failed.items()}}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._failed = {text: Failure(*failure) for text, failure in state["failed"].items()}
        self._resources.failed = set(self._failed)

    def _trimmed(self, failed: Mapping[str, Failure]) -> dict[str, Failure]:
        return trimmed(self._resources, failed, _penalty)


def _penalty(failure: Failure) -> float:
    return _SIZE_PER_FAILURE * failure.times


def build(resources: Resources) -> Retries:
    return Retries(resources)
