"""What a run knows of each of its goals."""

from typing import Literal

import msgspec

from lemmata.prover.results import Proof

# The sources of a goal's outcomes, and of those of the conjectures that its sketch assumes.
GOAL, WANTED = "goal", "wanted"
_SHOWN = 3


class Sketch(msgspec.Struct):
    """A proof from conjectures. It is no theorem until they all are."""

    proof: Proof
    # The statement of each conjecture and lemma that it cites, by the name under which it does.
    cites: dict[str, str]


class GoalState(msgspec.Struct):
    name: str
    # In canonical form.
    statement: str
    proof: Proof | None = None
    counterexample: str | None = None
    # That in which it was settled.
    iteration: int | None = None
    sketch: Sketch | None = None
    # What its sketch cites that is not yet proved.
    wanted: list[str] = []
    # The smallest subgoals that its last search left open.
    stuck: list[str] = []

    @property
    def status(self) -> Literal["proved", "refuted", "open"]:
        return "proved" if self.proof else "refuted" if self.counterexample else "open"

    def obstacles(self) -> list[str]:
        """The lemmas to add: first those that would finish its proof, then where it was stuck."""
        return list(dict.fromkeys([*self.wanted, *self.stuck]))[: max(len(self.wanted), _SHOWN)]
