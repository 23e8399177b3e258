"""Backends as Ray actors. Episodes stay with the pool, so a lost actor loses nothing."""

from collections.abc import Sequence
from typing import Any

from lemmata._peano import EngineError, InputError
from lemmata.envs.backend import BackendFactory, ProverLost, Rejected
from lemmata.envs.extras import require_extra
from lemmata.envs.problem import FileTheorem, Problem
from lemmata.envs.process import timeout_message
from lemmata.envs.records import Goals, Premise
from lemmata.envs.settings import DEFAULT_TIMEOUT, Retrieval

require_extra("ray", "ray", "A pool on Ray")

import ray  # noqa: E402

# The backend keeps its own time. This is for an actor that no longer answers at all.
_MARGIN_SECONDS = 10.0
_START_SECONDS = 300.0


def require_cluster() -> None:
    # Ray would start a cluster unasked, and open its ports on every interface.
    if not ray.is_initialized():
        raise InputError("a pool on Ray needs a cluster: call ray.init() first")


class _Host:
    def __init__(self, factory: BackendFactory, memory_mb: int) -> None:
        self._backend = factory(memory_mb)

    def call(self, method: str, *arguments: object) -> object:
        """Expected errors come back as values, which spares them Ray's wrapping."""
        try:
            return getattr(self._backend, method)(*arguments)
        except (Rejected, InputError, EngineError, OSError) as error:
            return error


# Spread over the nodes, since an actor that reserves no processor would always land on the first.
_HOST = ray.remote(num_cpus=0, scheduling_strategy="SPREAD")(_Host)


class ActorBackend:
    def __init__(self, factory: BackendFactory, memory_mb: int) -> None:
        self._arguments = factory, memory_mb
        self._actor: Any = None

    def open(self, problem: Problem, timeout: float) -> Goals:
        self._start()
        goals: Goals = self._call(timeout, "open", problem, timeout)
        return goals

    def run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        goals: Goals = self._call(timeout, "run", depth, tactics, timeout)
        return goals

    def moves(self, depth: int) -> list[tuple[str, bool]]:
        return list(self._call(DEFAULT_TIMEOUT, "moves", depth))

    def retrieve(
        self, depth: int, query: str | None, options: Retrieval, timeout: float
    ) -> tuple[Premise, ...]:
        return tuple(self._call(timeout, "retrieve", depth, query, options, timeout))

    def dump(self, tactics: Sequence[str], timeout: float) -> str:
        return str(self._call(timeout, "dump", tactics, timeout))

    def theorems(self, file: Problem, timeout: float) -> list[FileTheorem]:
        self._start()
        return list(self._call(timeout, "theorems", file, timeout))

    def close(self) -> None:
        # Its prover ends with it, as with any Python process.
        if self._actor is not None and ray.is_initialized():
            ray.kill(self._actor)
        self._actor = None

    def _start(self) -> None:
        if self._actor is None:
            self._actor = _HOST.remote(*self._arguments)
            self._call(_START_SECONDS, "close")

    def _call(self, timeout: float, method: str, *arguments: object) -> Any:
        if self._actor is None:
            raise ProverLost("the Ray actor has ended")
        try:
            pending = self._actor.call.remote(method, *arguments)
            result = ray.get(pending, timeout=timeout + _MARGIN_SECONDS)
        except ray.exceptions.GetTimeoutError:
            self.close()
            raise ProverLost(timeout_message(timeout), timed_out=True) from None
        except ray.exceptions.RayError as error:
            self.close()
            raise ProverLost(f"the Ray actor failed: {error}") from error
        if isinstance(result, Exception):
            raise result
        return result
