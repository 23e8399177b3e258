"""A campaign's account of work: what each thing gets in this round, and whether time is left."""

from __future__ import annotations

import dataclasses
import math
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from lemmata.agent.shipped import PRETRAINED_FILE
from lemmata.logic.theory import Theory
from lemmata.prover.results import SearchResult
from lemmata.prover.search import search_unscored
from lemmata.prover.settings import MAX_NODES, MAX_SEED, SearchSettings

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

# Of the work of an explorer or a saturation, between two looks at the clock.
_SLICE = 30_000
_LAST_GROWING_ROUND = 100
_SECONDS_TO_LOAD = 3.0


class Stopped(Exception):
    """The time is up."""


@dataclasses.dataclass
class Effort:
    settings: SearchSettings
    growth: float
    seconds_left: Callable[[], float]
    agent: Agent | None
    round: int = 0
    expansions: int = 0

    def scaled(self, amount: float) -> int:
        """What an amount of the first round has grown to."""
        grown = amount * self.growth ** min(self.round, _LAST_GROWING_ROUND)
        return math.ceil(min(grown, MAX_NODES))

    def require_time(self) -> float:
        if (left := self.seconds_left()) <= 0:
            raise Stopped
        return left

    def call_pretrained(self) -> None:
        """Importing torch cannot be interrupted, so it is not begun shortly before the end."""
        if self.agent is None and self.require_time() > _SECONDS_TO_LOAD:
            from lemmata.agent.agent import Agent
            from lemmata.agent.devices import use_threads

            use_threads(1)
            self.agent = Agent.load(PRETRAINED_FILE)

    def slices(self, amount: float) -> Iterator[int]:
        total = self.scaled(amount)
        for done in range(0, total, _SLICE):
            self.require_time()
            yield min(_SLICE, total - done)

    def search(self, rules: Theory, statement: str, nodes: int, subgoals: int = 3) -> SearchResult:
        self.require_time()
        seed = (self.settings.seed + self.round) % (MAX_SEED + 1)
        settings = dataclasses.replace(
            self.settings, expansions=min(nodes, MAX_NODES), seed=seed, max_subgoals=subgoals
        )
        [result] = search_unscored(
            rules,
            [statement],
            settings,
            None if self.agent is None else self.agent.judge(rules, None),
            interrupts=lambda: self.seconds_left() <= 0,
        )
        if result.error is not None:
            warnings.warn(f"a search was lost: {result.error}", RuntimeWarning, stacklevel=1)
        # A search that ends at once must count too, or a round might never end.
        self.expansions += max(result.expansions, 1)
        return result
