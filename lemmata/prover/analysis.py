"""What can be told of statements without a search."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

import msgspec

from lemmata._peano import Analyser as EngineAnalyser
from lemmata.logic.theory import Theory
from lemmata.prover.settings import Tuning

# The engine cannot be interrupted within a call, and each call starts from a small arena.
_CHUNK = 128
T = TypeVar("T")
R = TypeVar("R")
Triage = Literal["refuted", "trivial", "open"]


class Appraisal(msgspec.Struct, frozen=True):
    """How a theorem would serve as a lemma."""

    hypotheses: int
    is_equation: bool
    # It is an equation that simplifies in the same direction in all its instances.
    is_oriented: bool
    # Simplifying or one small step proves it, or its sides meet under ordered rewriting.
    follows_at_once: bool
    # The rules simplify a part of it.
    is_reducible: bool
    # Applied backwards it would fit any goal, or leave parameters open.
    is_prolific: bool


def in_chunks(
    work: Callable[[Sequence[T]], list[R]], items: Sequence[T], threads: int = 1
) -> list[R]:
    """The chunks, and so the results, are the same for any number of `threads`."""
    chunks = [items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK)]
    if threads == 1 or len(chunks) < 2:
        return [result for chunk in chunks for result in work(chunk)]
    # Importing it takes as long as an easy proof.
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        return [result for results in pool.map(work, chunks) for result in results]


class Analyser:
    """Tests statements, and rewrites them with the rules. `tuning` decides what one move is."""

    def __init__(self, theory: Theory, tuning: Tuning, threads: int = 1) -> None:
        self._engine, self._threads = EngineAnalyser(theory.engine, tuning.to_json()), threads

    def triage(self, statements: Sequence[str]) -> list[Triage]:
        return in_chunks(self._engine.triage, statements, self._threads)

    def counterexamples(self, statements: Sequence[str]) -> list[str | None]:
        return in_chunks(self._engine.counterexamples, statements, self._threads)

    def hunt(self, statement: str, seconds: float, turns: int) -> str | None:
        return self._engine.hunt(statement, seconds, turns)

    def generalisations(self, statements: Sequence[str]) -> list[str | None]:
        """Each simplified and generalised; None if that is refuted or follows at once."""
        return in_chunks(self._engine.generalisations, statements, self._threads)

    def simplified(self, statements: Sequence[str]) -> list[list[str] | None]:
        """The goals that `simplify` leaves of each; None if rewriting does not end."""
        return in_chunks(self._engine.simplified, statements, self._threads)

    def appraisals(self, statements: Sequence[str]) -> list[Appraisal]:
        def appraise(chunk: Sequence[str]) -> list[Appraisal]:
            return msgspec.json.decode(self._engine.appraisals(chunk), type=list[Appraisal])

        return in_chunks(appraise, statements, self._threads)

    def pairs(self, statements: Sequence[str]) -> list[str]:
        """Statements that relate subterms on which all tests agree, smallest first."""
        return self._engine.pairs(statements)
