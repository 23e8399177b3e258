"""The laws of the goals' functions, by enumeration and by speculating on where the goals stuck."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lemmata._peano import Explorer
from lemmata.library.algebra import law_of, order_laws
from lemmata.posing.backlog import smallest_first, trimmed
from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources
from lemmata.prover.outcomes import Outcome

# In the explorer's units: an iteration's work for each method, and that for one stuck term, which
# grows with the iterations.
_WORK, _DEPTH = 200_000, 20_000
# Resuming repeats an explorer's turns, so after this many a new one takes over.
_MAX_TURNS = 32
# What is added to a law's size: for how it was found, and for each search in vain.
_ALGEBRA, _SPECULATED, _ENUMERATED, _FAILURE = -30, -5, 0, 3


class Turn(NamedTuple):
    """An explorer cannot be stored, but what it gives depends only on its turns so far."""

    goals: list[str]
    stuck: list[str]
    depth: int


class Laws:
    share = 0.25

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._explorer: Explorer | None = None
        self._turns: list[Turn] = []
        # The unproved laws. Those that failed are posed again, since goals may then assume them.
        self._handicaps: dict[str, int] = {}

    def propose(self, context: Context, count: int) -> list[str]:
        stuck = [text for goal in self._resources.goals for text in (*goal.wanted, *goal.stuck)]
        goals = [goal.text for goal in context.goals]
        for text, handicap in self._explore(Turn(goals, stuck, _DEPTH * (context.number + 1))):
            self._handicaps.setdefault(text, handicap)
        self._handicaps = self._trimmed(self._restated(self._trimmed(self._handicaps)))
        return smallest_first(context.theory, self._handicaps, float)

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        for text in {each.statement.text for each in outcomes} & set(self._handicaps):
            self._handicaps[text] += _FAILURE

    def state_dict(self) -> dict[str, Any]:
        return {"turns": [list(turn) for turn in self._turns], "handicaps": self._handicaps}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._turns = [Turn(*turn) for turn in state["turns"]]
        self._explorer, self._handicaps = None, dict(state["handicaps"])

    def _explore(self, turn: Turn) -> list[tuple[str, int]]:
        if len(self._turns) == _MAX_TURNS:
            self._explorer, self._turns = None, []
        for earlier in self._turns if self._explorer is None else []:
            self._take(earlier)
        self._turns.append(turn)
        return self._take(turn)

    def _take(self, turn: Turn) -> list[tuple[str, int]]:
        found = []
        if self._explorer is None:
            self._explorer = Explorer(self._resources.theory.engine, turn.goals)
            orders = order_laws(self._resources.theory)
            verdicts = zip(orders, self._resources.analyser().triage(orders), strict=True)
            found += [(text, _ALGEBRA) for text in self._explorer.algebra()]
            found += [(text, _ALGEBRA) for text, verdict in verdicts if verdict == "open"]
        found += [(text, _ENUMERATED) for text in self._explorer.enumerate(_WORK)]
        speculated = self._explorer.speculate([*turn.goals, *turn.stuck], turn.depth, _WORK)
        return found + [(text, _SPECULATED) for text in speculated]

    def _restated(self, handicaps: Mapping[str, int]) -> dict[str, int]:
        """New lemmas may have made a law simpler, or left nothing of it to prove."""
        restated: dict[str, int] = {}
        statements = self._resources.theory.statements(handicaps)
        leftovers = self._resources.analyser().simplified(list(handicaps))
        for statement, left in zip(statements, leftovers, strict=True):
            for text in [statement.text] if left is None or law_of(statement) else left:
                restated.setdefault(text, handicaps[statement.text])
        return restated

    def _trimmed(self, handicaps: Mapping[str, int]) -> dict[str, int]:
        return trimmed(self._resources, handicaps, float)


def build(resources: Resources) -> Laws | None:
    engine, switch = resources.theory.engine, resources.settings.laws
    is_on = bool(resources.goals) if switch is None else switch
    return Laws(resources) if is_on and engine.declares("=") and engine.has_tester() else None
