"""Warm provers, lent to whoever needs one."""

import re
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

from lemmata.envs.problem import Problem

_IMPORT = re.compile(r"^(?:(?:public |meta )*import .*|module\b|prelude\b)", re.MULTILINE)


class _Closable(Protocol):
    def close(self) -> None: ...


Prover = TypeVar("Prover", bound=_Closable)


@dataclass(eq=False)
class _Stall(Generic[Prover]):
    prover: Prover
    last: Problem
    # Whose proof it holds, if anyone's.
    holder: object = None
    is_busy: bool = False


class Stable(Generic[Prover]):
    """At most `capacity` provers. Beyond that, holders lose theirs, least recently used first."""

    def __init__(self, make: Callable[[Problem], Prover], capacity: float, max_idle: float) -> None:
        self._make, self._capacity, self._max_idle = make, capacity, max_idle
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        # Least recently used first.
        self._stalls: list[_Stall[Prover]] = []
        self._held: dict[object, _Stall[Prover]] = {}
        # A finalizer may run at any moment, so it only leaves a note here.
        self.abandoned: deque[object] = deque()

    def holds(self, holder: object) -> bool:
        return holder in self._held

    def claim(self, holder: object, problem: Problem) -> tuple[Prover, bool]:
        """A prover, which is busy until `rest`; and whether it is as `holder` left it."""
        with self._lock:
            while self.abandoned:
                self.release(self.abandoned.pop())
            stall = self._held.get(holder)
            is_kept = stall is not None
            while stall is None and (stall := self._choose(problem)) is None:
                self._changed.wait()
            if not is_kept:
                self._held.pop(stall.holder, None)
                self._held[holder] = stall
                stall.holder, stall.last = holder, problem
            stall.is_busy = True
            if stall is not self._stalls[-1]:
                self._stalls.remove(stall)
                self._stalls.append(stall)
            return stall.prover, is_kept

    def rest(self, holder: object) -> None:
        with self._lock:
            if stall := self._held.get(holder):
                stall.is_busy = False
                self._changed.notify()

    def release(self, holder: object) -> None:
        with self._lock:
            if stall := self._held.pop(holder, None):
                stall.holder, stall.is_busy = None, False
                self._changed.notify()
                idle = [each for each in self._stalls if each.holder is None]
                if len(idle) > self._max_idle:
                    self._stalls.remove(idle[0])
                    idle[0].prover.close()

    def close(self) -> None:
        with self._lock:
            stalls, self._stalls, self._held = self._stalls, [], {}
        for stall in stalls:
            stall.prover.close()

    def _choose(self, problem: Problem) -> _Stall[Prover] | None:
        idle = [each for each in reversed(self._stalls) if each.holder is None]
        if akin := [each for each in idle if _family(each.last) == _family(problem)]:
            return next((each for each in akin if each.last.source == problem.source), akin[0])
        # One more would only push out the oldest, which may have loaded what this problem needs.
        if len(self._stalls) < self._capacity and len(idle) < max(self._max_idle, 1):
            self._stalls.append(_Stall(self._make(problem), problem))
            return self._stalls[-1]
        stall = idle[-1] if idle else next((s for s in self._stalls if not s.is_busy), None)
        if stall is not None and stall.last.prover != problem.prover:
            stall.prover.close()
            stall.prover = self._make(problem)
        return stall


def _family(problem: Problem) -> object:
    """Problems of one family can follow each other on a prover without restarting it."""
    imports = _imports(problem.source) if problem.prover == "lean" else ()
    module = problem.file if problem.prover == "coq" else None
    return problem.prover, problem.project, imports, module


@lru_cache(maxsize=256)
def _imports(source: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in _IMPORT.findall(source))
