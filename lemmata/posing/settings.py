"""The config's keys under `sources`."""

from dataclasses import dataclass

from lemmata.prover.settings import Share


@dataclass
class SourceSettings:
    model: bool = True
    subgoals: bool = True
    pairs: bool = True
    retries: bool = True
    # The conjecturer, prompted with stuck subgoals. It needs goals, or `laws` set.
    prompted: bool = True
    # None: only in a run that has goals.
    laws: bool | None = None
    # With retries, a first search gets this share of `agent.max_mcts_nodes`.
    first_share: Share = 0.2
