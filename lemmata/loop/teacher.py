"""The teacher: an iteration as a list of stages.

Timing, storing, showing and resuming are done to them by `supervisor.py`. That also evaluates each
new agent once it is saved, since no later stage may depend on the statement sets.

An iteration has two halves, between which the workers search. With a `lag`, the first halves run
that many iterations ahead of the second, in one fixed order however fast the workers are:

    lag=0:  ask 0, learn 0, ask 1, learn 1, ask 2, learn 2, ...
    lag=1:  ask 0, ask 1, learn 0, ask 2, learn 1, ask 3, learn 2, ...
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from lemmata.loop.stages.admit import admit
from lemmata.loop.stages.examples import select_examples
from lemmata.loop.stages.observe import observe
from lemmata.loop.stages.plan import plan
from lemmata.loop.stages.pose import pose
from lemmata.loop.stages.score import score
from lemmata.loop.stages.search import collect, send
from lemmata.loop.stages.train import train
from lemmata.loop.state import State


class Stage(NamedTuple):
    # Its key in the metrics' `seconds`.
    name: str
    # Takes the record of the stage before it, and a deadline on the monotonic clock.
    run: Callable[[State, Any, float], Any]
    # What it may use of a time budget's rest, before the later stages have been timed.
    share: float = 1.0


ASKING = (
    POSE := Stage("conjecture", pose, share=0.2),  # Begun -> Posed
    Stage("search", plan, share=0.5),  # -> Planned
    SEND := Stage("search", send, share=0.5),
)
LEARNING = (
    Stage("search", collect, share=0.5),  # -> Searched
    Stage("label", score),  # -> Scored
    Stage("examples", select_examples),  # -> Selected
    Stage("library", admit),  # -> Admitted
    Stage("observe", observe),
    Stage("train", train, share=0.6),  # -> Trained
)
