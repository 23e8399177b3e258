"""What outcomes suggest: the subgoals at which searches were stuck, and theorems generalised."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from lemmata.posing.backlog import smallest_first, trimmed
from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources
from lemmata.prover.outcomes import Outcome

# Each suggestion, up to so many, counts as one symbol less.
_MAX_BONUS = 4


class Subgoals:
    share = 0.25

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._suggested = Counter[str]()

    def propose(self, context: Context, count: int) -> list[str]:
        """Those of the goals, and then the smallest and most often suggested."""
        stuck = [text for goal in self._resources.goals for text in goal.stuck]
        untried = [text for text in stuck if text not in self._resources.failed]
        return untried + smallest_first(context.theory, self._suggested, _bonus)

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        for each in outcomes:
            self._suggested.update(each.suggestions)
        # New lemmas may have made a statement simpler, or left nothing of it to prove.
        suggested, restated = self._trimmed(self._suggested), Counter[str]()
        forms = self._resources.analyser().generalisations(list(suggested))
        for form, times in zip(forms, suggested.values(), strict=True):
            if form:
                restated[form] += times
        self._suggested = Counter(self._trimmed(restated))

    def state_dict(self) -> dict[str, Any]:
        return {"suggested": dict(self._suggested)}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._suggested = Counter(state["suggested"])

    def _trimmed(self, suggested: Mapping[str, int]) -> dict[str, int]:
        resources = self._resources
        untried = {text: times for text, times in suggested.items() if text not in resources.failed}
        return trimmed(resources, untried, _bonus)


def _bonus(times: int) -> float:
    return -min(times, _MAX_BONUS)


def build(resources: Resources) -> Subgoals | None:
    return Subgoals(resources) if resources.settings.subgoals else None
