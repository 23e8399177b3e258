"""A source: the converse of each new theorem that has one hypothesis.

lemmata bootstrap +plugins.sources.converse._target_=examples.plugins.converses.Converses
"""

from collections.abc import Iterator, Sequence

from lemmata.plugins import Context, Outcome


class Converses:
    share = 0.25

    def __init__(self) -> None:
        self.waiting: list[str] = []

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        for theorem in (each.statement for each in outcomes if each.status == "proved"):
            if len(theorem.hypotheses) == 1:
                parts = [*map(str, theorem.variables), theorem.conclusion, theorem.hypotheses[0]]
                self.waiting.append(f"[{' -> '.join(parts)}]")

    def propose(self, context: Context, count: int) -> Iterator[str]:
        # The loop reads on until `count` have passed its filters. Most converses are false.
        while self.waiting:
            yield self.waiting.pop(0)

    def state_dict(self) -> dict[str, list[str]]:
        return {"waiting": self.waiting}

    def load_state_dict(self, state: dict[str, list[str]]) -> None:
        self.waiting = state["waiting"]
