"""The conjecturer, prompted with where the goals stuck, or without any the last searches."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lemmata.posing.prompting import Prompt
from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources
from lemmata.prover.outcomes import Outcome

# The subgoals of an iteration, and the samples for each.
_PROMPTS, _SAMPLES = 8, 128


class Prompted:
    share = 0.1

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._last_stuck: list[str] = []

    def propose(self, context: Context, count: int) -> Iterator[str]:
        """The goals take turns, each with its smallest subgoal first."""
        resources = self._resources
        stuck = [
            goal.stuck or [goal.statement] for goal in resources.goals if goal.status == "open"
        ] or [self._last_stuck]
        in_turns = dict.fromkeys(text for turn in itertools.zip_longest(*stuck) for text in turn)
        subgoals = enumerate(itertools.islice(filter(None, in_turns), _PROMPTS))
        prompts = [Prompt(text, _SAMPLES, context.seed + place) for place, text in subgoals]
        for lemmas in resources.ask(prompts):
            yield from (
                it for it in lemmas if it not in resources.settled and not resources.waits(it)
            )

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        failed = (each for each in outcomes if each.status in ("unknown", "timeout"))
        smallest = sorted(failed, key=lambda each: each.statement.size)[:_PROMPTS]
        self._last_stuck = [(*each.suggestions, each.problem)[0] for each in smallest]

    def state_dict(self) -> dict[str, Any]:
        return {"stuck": self._last_stuck}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._last_stuck = list(state["stuck"])


def build(resources: Resources) -> Prompted | None:
    is_on = resources.settings.prompted and resources.settings.model
    is_aimed = resources.goals or resources.settings.laws
    return Prompted(resources) if is_on and is_aimed else None
