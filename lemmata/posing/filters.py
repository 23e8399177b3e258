"""Our own filters."""

from collections.abc import Container, Sequence

from lemmata.logic.statement import Statement
from lemmata.prover.analysis import Analyser, Triage


class Unsettled:
    """Keeps what the run has neither proved nor refuted."""

    def __init__(self, settled: Container[str]) -> None:
        self._settled = settled

    def __call__(self, statement: Statement) -> bool:
        return statement.text not in self._settled


class Unrefuted:
    """Keeps what no tester refutes."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._last_batch: dict[str, Triage] = {}

    def __call__(self, statement: Statement) -> bool:
        text = statement.text
        return (self._last_batch.get(text) or self._analyser.triage([text])[0]) != "refuted"

    def triage(self, texts: Sequence[str]) -> list[Triage]:
        """Tests many at once, which is faster. They are not tested again when they come by."""
        verdicts = self._analyser.triage(texts)
        self._last_batch = dict(zip(texts, verdicts, strict=True))
        return verdicts
