"""Having Lean try short proofs, and taking out of the first that holds what it can do without."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from lemmata.lean.candidates import GRIND, Candidate
from lemmata.lean.place import Lemma, Tactics, Target, Verdict

# For a statement and a proof, the heartbeats that were too few. None are enough for a wrong one.
Failures = dict[tuple[str, str, tuple[Lemma, ...]], float]
# Of proofs that fail, in one call.
MOST_FAILURES = 40
_OVERTIME_SECONDS = 2.0


@dataclass
class Trials:
    """None of the `failures` is tried again, so a later turn goes on where this one stops."""

    # Whether a proof must name its lemmas. It need not if they are hypotheses.
    names_lemmas: bool
    is_cancelled: Callable[[], bool]
    failures: Failures = field(default_factory=dict)
    _end: float = math.inf

    def allow(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @contextmanager
    def overtime(self) -> Iterator[None]:
        """For trials that are worth a moment even if the time is up."""
        usual, self._end = self._end, max(self._end, time.monotonic() + _OVERTIME_SECONDS)
        try:
            yield
        finally:
            self._end = usual

    def has_time(self) -> bool:
        return time.monotonic() < self._end and not self.is_cancelled()

    def first(
        self, candidates: Iterable[Candidate], target: Target, most: float = MOST_FAILURES
    ) -> Tactics | None:
        failed = 0
        for candidate in candidates:
            if not self.has_time() or failed >= most:
                return None
            verdict = self._verdict(candidate, target)
            while verdict and (mended := candidate.mended(verdict)) != candidate:
                candidate, verdict = mended, self._verdict(mended, target)
            if verdict and verdict.error is None:
                with self.overtime():
                    return self._pruned(candidate, verdict, target).tactics(self.names_lemmas)
            failed += verdict is not None
        return None

    def _verdict(self, candidate: Candidate, target: Target) -> Verdict | None:
        """None if it has failed before."""
        tactics = candidate.tactics(self.names_lemmas)
        key = target.statement, tactics.text, tactics.lemmas
        if self.failures.get(key, 0) >= tactics.heartbeats:
            return None
        if (verdict := target.trial(tactics)).error is not None:
            self.failures[key] = tactics.heartbeats if verdict.ran_out() else math.inf
        return verdict

    def _pruned(self, best: Candidate, verdict: Verdict, target: Target) -> Candidate:
        """The linter tells what `simp` does not use. All else is found out by leaving it out."""

        def consider(shorter: Candidate) -> None:
            nonlocal best, verdict
            if shorter != best and self.has_time():
                reply = self._verdict(shorter, target)
                if reply and reply.error is None:
                    best, verdict = shorter, reply

        def leave_out(*names: str) -> None:
            consider(replace(best, facts=best.facts.without(names)))

        leave_out(*best.facts.barred())
        if best.facts.cited():
            consider(replace(best, opening=""))
        if best.facts.unfoldings:
            closer = GRIND if best.facts.unfolded and not best.uses_grind() else best.closer
            consider(replace(best, closer=closer, facts=best.facts.without_unfoldings()))
        if best.uses_grind():
            consider(replace(best, facts=replace(best.facts, inverted=())))
            leave_out(*best.facts.cited())
            leave_out(*best.facts.theorems)
        if best.uses_grind() or verdict.remarks is None:
            definitions = () if best.uses_grind() else best.facts.definitions
            for name in [*reversed(best.facts.cited()), *definitions]:
                leave_out(name)
        leave_out(*verdict.unused_arguments())
        if " generalizing " in best.opening and "<;>" not in best.opening:
            consider(replace(best, opening=best.opening.partition(" generalizing ")[0]))
        return best
