"""Our own filters."""

from collections.abc import Container, Mapping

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
        # The verdicts on the conjecturer's last batch, which need not be found again.
        self.last_batch: Mapping[str, Triage] = {}

    def __call__(self, statement: Statement) -> bool:
        text = statement.text
        return (self.last_batch.get(text) or self._analyser.triage([text])[0]) != "refuted"
