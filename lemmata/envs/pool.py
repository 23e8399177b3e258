"""Many environments over a bounded number of provers."""

import copy
import math
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from typing import Self, TypeVar

from lemmata._peano import EngineError, InputError
from lemmata.cluster.cores import count_cores
from lemmata.envs.episode import Episode, require_action
from lemmata.envs.problem import Problem
from lemmata.envs.records import Action, Info, Progress, State, Transition
from lemmata.envs.settings import (
    DEFAULT_MEMORY_MB,
    DEFAULT_OPEN_TIMEOUT,
    DEFAULT_TIMEOUT,
    Retrieval,
    Rewards,
    require_count,
    require_seconds,
)
from lemmata.envs.supply import pool_stable

_Result = TypeVar("_Result")
_Indices = Iterable[int] | None
_NO_STATE = State(())


class _Member:
    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.error: str | None = None


class ProofEnvPool:
    """Environments by index. Each call works on its `idxs` in parallel, and answers in their order.

    A problem is opened when it is first used. One that cannot be is listed in `errors`, counts as
    done, and is tried again only by `reset`. A call's own `timeout` replaces the pool's, and
    covers opening too. With `ray`, the provers are actors on the cluster that `ray.init` joined.
    The other options are those of `ProofEnv`.
    """

    def __init__(
        self,
        problems: Iterable[Problem] = (),
        *,
        max_parallel_envs: int | None = None,
        ray: bool = False,
        max_proof_depth: int = 10,
        max_steps: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        open_timeout: float = DEFAULT_OPEN_TIMEOUT,
        memory_mb: int = DEFAULT_MEMORY_MB,
        rewards: Rewards | None = None,
        retrieval: Retrieval | None = None,
    ) -> None:
        capacity = count_cores() if max_parallel_envs is None else max_parallel_envs
        require_count("max_parallel_envs", capacity)
        require_count("memory_mb", memory_mb)
        require_seconds("timeout", timeout)
        stable = self._stable = pool_stable(capacity, memory_mb, ray)
        self._episode: Callable[[Problem], Episode] = lambda problem: Episode(
            problem,
            stable,
            max_proof_depth=max_proof_depth,
            max_steps=max_steps,
            timeout=timeout,
            open_timeout=open_timeout,
            rewards=rewards,
            retrieval=retrieval,
        )
        self._crash_reward = (rewards or Rewards()).crash
        # The provers do the work. A thread only waits for one.
        self._threads = ThreadPoolExecutor(capacity, thread_name_prefix="lemmata-pool")
        self._members: list[_Member] = []
        self._owner = self
        self._is_closed = False
        self.add(problems)

    def __len__(self) -> int:
        return len(self._members)

    @property
    def errors(self) -> dict[int, str]:
        """Why each failed environment failed, by index."""
        return {n: each.error for n, each in enumerate(self._members) if each.error is not None}

    def add(self, problems: Problem | Iterable[Problem]) -> list[int]:
        """Adds an environment for each problem, and gives their indices."""
        listed = [problems] if isinstance(problems, Problem) else problems
        first = len(self)
        self._members += [_Member(self._episode(problem)) for problem in listed]
        return list(range(first, len(self)))

    def sub_pool(self, idxs: Iterable[int]) -> Self:
        """These same environments, numbered from 0. Closing it closes nothing."""
        part = copy.copy(self)
        part._members = self._chosen(idxs)
        return part

    def step(
        self, actions: Sequence[Action], idxs: _Indices = None, timeout: float | None = None
    ) -> list[Transition]:
        members = self._chosen(idxs)
        if isinstance(actions, Action) or len(actions) != len(members):
            raise InputError(f"give a list of one action for each of {len(members)} environments")
        for action in actions:
            require_action(action)
        results = self._each(members, lambda env, place: env.step(actions[place]), timeout)

        def failure(member: _Member, action: Action) -> Transition:
            info = Info(Progress.FAILED, member.error, crashed=True)
            return Transition(_NO_STATE, action, _NO_STATE, self._crash_reward, True, info)

        rows = zip(results, members, actions, strict=True)
        return [result or failure(member, action) for result, member, action in rows]

    def reset(self, idxs: _Indices = None, timeout: float | None = None) -> list[State | None]:
        """The first states; None for a failed environment."""
        return self._each(self._chosen(idxs), lambda env, _: env.reset(), timeout, retry=True)

    def get_state(self, idxs: _Indices = None, timeout: float | None = None) -> list[State | None]:
        return self._each(self._chosen(idxs), lambda env, _: env.state, timeout)

    def get_done(self, idxs: _Indices = None) -> list[bool]:
        return [each.error is not None or each.episode.done for each in self._chosen(idxs)]

    def get_history(self, idxs: _Indices = None) -> list[tuple[Transition, ...]]:
        return [each.episode.history for each in self._chosen(idxs)]

    def get_moves(
        self, idxs: _Indices = None, timeout: float | None = None
    ) -> list[list[str] | None]:
        return self._each(self._chosen(idxs), lambda env, _: env.moves(), timeout)

    def dump_proof(self, idxs: _Indices = None, timeout: float | None = None) -> list[str | None]:
        """None where nothing is proved."""

        def dump(env: Episode, _: int) -> str | None:
            return env.dump_proof() if env.proved else None

        return self._each(self._chosen(idxs), dump, timeout)

    def close(self) -> None:
        if self._owner is self:
            self._is_closed = True
            self._threads.shutdown(cancel_futures=True)
            self._stable.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _chosen(self, idxs: _Indices) -> list[_Member]:
        if isinstance(idxs, Integral):
            raise InputError(f"idxs must be a list, such as [{idxs}]")
        places = range(len(self)) if idxs is None else list(idxs)
        for place in places:
            if not isinstance(place, Integral) or not 0 <= place < len(self):
                raise InputError(f"there is no environment {place!r}: the pool has {len(self)}")
        if len(set(places)) < len(places):
            raise InputError(f"an index is given twice: {places}")
        return [self._members[place] for place in places]

    def _each(
        self,
        members: list[_Member],
        work: Callable[[Episode, int], _Result],
        timeout: float | None,
        retry: bool = False,
    ) -> list[_Result | None]:
        if self._owner._is_closed:
            raise InputError("the pool is closed")
        if timeout is not None:
            require_seconds("timeout", timeout)

        def attempt(place: int) -> _Result | None:
            member = members[place]
            if member.error is not None and not retry:
                return None
            member.error = None
            member.episode._deadline = time.monotonic() + (timeout or math.inf)
            try:
                return work(member.episode, place)
            except (InputError, EngineError, OSError) as error:
                member.error = str(error)
                return None

        # Those that hold a prover go first, lest the others evict them just before their turn.
        holds = [self._stable.holds(member.episode._ticket) for member in members]
        order = sorted(range(len(members)), key=lambda place: not holds[place])
        try:
            results = dict(zip(order, self._threads.map(attempt, order), strict=True))
        except KeyboardInterrupt:
            # Ending the provers frees the threads that wait for them. The steps are kept.
            self._stable.close()
            raise
        return [results[place] for place in range(len(members))]
