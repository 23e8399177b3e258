"""The long look for a counterexample, and what a theory's tester can do."""

import dataclasses
import math
import time

from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import SearchResult
from lemmata.prover.settings import SearchSettings

# Shares of the time limit: what the search has first, and what the hunt then has at most.
_HEAD_START, _SHARE = 0.1, 0.3
# Without a time limit the work is counted, so that the result is the same on any machine.
_TURNS, _ENDLESS = 60, 2**63

_TESTERS = {
    "finite_models": "finite models, so false conjectures can be refuted",
    "evaluation": "evaluation on constructor terms, so false conjectures can be refuted",
    "sifting": "evaluation on constructor terms, under premises that it cannot verify, so false "
    "conjectures are dropped but no counterexample is given",
    None: "none, for no small finite model was found and constructor terms give none, so no "
    "conjecture is refuted, generalised or posed as a pair, and searches are spent on false ones",
}


def describe_tester(theory: Theory) -> str:
    return f"tester: {_TESTERS[theory.engine.tester()]}"


class Hunt:
    """Looks once for a counterexample to a statement whose search is slow or has failed."""

    def __init__(self, theory: Theory, statement: str, settings: SearchSettings) -> None:
        self._analyser, self._statement = Analyser(theory, settings), statement
        self._limit, self._started = settings.timeout or math.inf, time.monotonic()
        self._has_run = False
        self._found: str | None = None
        self._seconds = 0.0

    def interrupts(self) -> bool:
        """For the search to call between its turns. It should end if this is true."""
        if time.monotonic() - self._started > _HEAD_START * self._limit:
            self._run()
        return self._found is not None

    def conclude(self, result: SearchResult) -> SearchResult:
        if result.status in ("unknown", "timeout"):
            self._run()
        result = dataclasses.replace(result, seconds=result.seconds + self._seconds)
        if self._found is None or result.found:
            return result
        return dataclasses.replace(result, stop="refuted", counterexample=self._found)

    def _run(self) -> None:
        if self._has_run:
            return
        self._has_run, now = True, time.monotonic()
        seconds = min(_SHARE * self._limit, self._started + self._limit - now)
        turns = _TURNS if self._limit == math.inf else _ENDLESS
        self._found = self._analyser.hunt(self._statement, seconds, turns)
        self._seconds = time.monotonic() - now
