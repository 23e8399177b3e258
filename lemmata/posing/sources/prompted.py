"""The conjecturer, prompted with the subgoals at which the goals are stuck."""

import itertools
from collections.abc import Iterator

from lemmata.posing.prompting import lemmas_for
from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources

# The subgoals of an iteration, and the samples for each.
_PROMPTS, _SAMPLES = 8, 128


class Prompted:
    share = 0.1

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def propose(self, context: Context, count: int) -> Iterator[str]:
        """The goals take turns, each with its smallest subgoal first."""
        resources, analyser = self._resources, self._resources.analyser()
        stuck = [
            goal.stuck or [goal.statement] for goal in resources.goals if goal.status == "open"
        ]
        in_turns = dict.fromkeys(text for turn in itertools.zip_longest(*stuck) for text in turn)
        for place, subgoal in enumerate(itertools.islice(filter(None, in_turns), _PROMPTS)):
            lemmas = lemmas_for(
                subgoal,
                context.theory,
                context.agent,
                analyser,
                _SAMPLES,
                seed=context.seed + place,
                max_tokens=resources.max_tokens,
                precision=resources.precision,
            )
            yield from (
                it for it in lemmas if it not in resources.settled and not resources.waits(it)
            )


def build(resources: Resources) -> Prompted | None:
    is_on = resources.settings.prompted and resources.settings.model
    return Prompted(resources) if is_on and resources.goals else None
