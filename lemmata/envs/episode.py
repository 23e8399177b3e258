"""One proof as an episode. The environment keeps the steps, so any prover can take it up."""

import copy
import math
import time
import weakref
from collections.abc import Callable
from typing import Self, TypeVar

from msgspec.structs import replace

from lemmata._peano import InputError
from lemmata.envs.backend import Backend, ProverLost, Rejected
from lemmata.envs.problem import Problem
from lemmata.envs.records import Action, Info, Progress, State, Transition
from lemmata.envs.settings import (
    DEFAULT_OPEN_TIMEOUT,
    DEFAULT_TIMEOUT,
    Retrieval,
    Rewards,
    require_count,
    require_seconds,
)
from lemmata.envs.stable import Stable
from lemmata.envs.texts import text_flaw

_Result = TypeVar("_Result")
_STARTING = Info(Progress.STARTING)
_REWARDS, _RETRIEVAL = Rewards(), Retrieval()


class Episode:
    """An environment that borrows its prover from a stable, and opens its problem when needed."""

    def __init__(
        self,
        problem: Problem,
        stable: Stable[Backend],
        *,
        max_proof_depth: int = 10,
        max_steps: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        open_timeout: float = DEFAULT_OPEN_TIMEOUT,
        rewards: Rewards | None = None,
        retrieval: Retrieval | None = None,
    ) -> None:
        if not isinstance(problem, Problem):
            raise InputError(
                f"expected a Problem, such as Problem.from_statement(...): {problem!r}"
            )
        require_count("max_proof_depth", max_proof_depth)
        require_count("max_steps", 1 if max_steps is None else max_steps)
        require_seconds("timeout", timeout)
        require_seconds("open_timeout", open_timeout)
        self.problem = problem
        self._max_proof_depth, self._max_steps = max_proof_depth, max_steps
        self._timeout, self._open_timeout = timeout, open_timeout
        self._rewards, self._retrieval = rewards or _REWARDS, retrieval or _RETRIEVAL
        # The state at each depth, and the tactics that led from each to the next.
        self._states: list[State] = []
        self._steps: list[tuple[str, ...]] = []
        self._history: list[Transition] = []
        self._done = False
        self._stable = stable
        self._enrol()

    @property
    def state(self) -> State:
        if not self._states:
            self._with_prover(lambda _: None)
        return self._states[-1]

    @property
    def done(self) -> bool:
        """Whether the episode is over: proved, exited or truncated."""
        return self._done

    @property
    def proved(self) -> bool:
        return bool(self._steps) and not self._states[-1].goals

    @property
    def info(self) -> Info:
        """Of the last step, or `Starting`."""
        return self._history[-1].info if self._history else _STARTING

    @property
    def history(self) -> tuple[Transition, ...]:
        """Every step since `reset`, with those that failed or were taken back."""
        return tuple(self._history)

    @property
    def tactics(self) -> tuple[str, ...]:
        """Those that stand."""
        return tuple(tactic for step in self._steps for tactic in step)

    def reset(self) -> State:
        del self._states[1:]
        self._steps, self._history, self._done = [], [], False
        if self._states:
            self._states[0] = self._first
        return self.state

    def step(self, action: Action) -> Transition:
        """A tactic that fails, never ends or crashes the prover is a failed step, not an error."""
        require_action(action)
        state = self.state
        if self._done:
            over = Info(Progress.FAILED, "the episode is over; reset it")
            return Transition(state, action, state, 0.0, True, over)
        try:
            reward, info = self._act(action)
        except (Rejected, ProverLost) as error:
            crashed = isinstance(error, ProverLost) and not error.timed_out
            info = Info(Progress.FAILED, str(error), error.timed_out, crashed)
            reward = self._rewards.crash if crashed else self._failure_reward(action)
        if not self._done and len(self._history) + 1 == self._max_steps:
            self._done, info = True, replace(info, truncated=True)
        self._history.append(Transition(state, action, self._states[-1], reward, self._done, info))
        return self._history[-1]

    def moves(self) -> list[str]:
        """In Peano, the first goal's legal steps. Other provers list none."""
        return [tactic for tactic, _ in self._moves()]

    def render(self) -> str:
        steps = "".join(f"{tactic}\n" for tactic in self.tactics)
        error = f"\n\nerror: {self.info.error_message}" if self.info.error_message else ""
        return f"{steps}{steps and chr(10)}{self.state}{error}"

    def clone(self) -> Self:
        """An independent copy. It replays the steps on a prover of its own when it needs one."""
        twin = copy.copy(self)
        twin._states, twin._steps = self._states.copy(), self._steps.copy()
        twin._history = self._history.copy()
        twin._enrol()
        return twin

    def dump_proof(self) -> str:
        """The text of a file that the prover accepts from a cold start."""
        if not self.proved:
            raise InputError("there is no proof to dump: goals remain")
        return self._with_prover(
            lambda prover: prover.dump(self.tactics, self._left(self._timeout))
        )

    def close(self) -> None:
        """Hands the prover back, which stays warm for the next environment."""
        self._stable.release(self._ticket)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _enrol(self) -> None:
        self._ticket = object()
        weakref.finalize(self, self._stable.abandoned.append, self._ticket)
        self._is_loaded = False
        # Set by a pool for the length of one call.
        self._deadline = math.inf

    def _act(self, action: Action) -> tuple[float, Info]:
        if action.kind == "run_tactic":
            return self._run(action.tactics)
        if action.kind == "retrieve":
            self._states[-1] = self._with_prover(lambda p: self._retrieved(p, action.query))
            return self._rewards.retrieve, Info(Progress.STATE_UNCHANGED)
        if action.kind == "exit":
            self._done = True
            return 0.0, Info(Progress.STATE_UNCHANGED)
        if not self._steps:
            return self._rewards.backtrack_at_start, Info(Progress.FAILED, "no step to take back")
        self._steps.pop()
        self._states.pop()
        return self._rewards.backtrack, Info(Progress.STATE_CHANGED)

    def _run(self, tactics: tuple[str, ...]) -> tuple[float, Info]:
        if not tactics or not all(tactic.strip() for tactic in tactics):
            raise Rejected("the tactic is empty")
        if flaw := text_flaw("".join(tactics)):
            raise Rejected(f"the tactic {flaw}")
        depth = len(self._steps)

        def run(prover: Backend) -> State:
            state = State(prover.run(depth, tactics, self._left(self._timeout)), depth + 1)
            is_wanted = self._retrieval.every_step and state.goals
            return self._retrieved(prover, None, state) if is_wanted else state

        state, before = self._with_prover(run), self._states[-1]
        self._steps.append(tactics)
        self._states.append(state)
        if not state.goals:
            self._done = True
            return self._rewards.proved - self._penalty(), Info(Progress.DONE)
        is_same = state.goals == before.goals
        progress = Progress.STATE_UNCHANGED if is_same else Progress.STATE_CHANGED
        return self._rewards.succeeded - self._penalty(), Info(progress)

    def _moves(self) -> list[tuple[str, bool]]:
        return self._with_prover(lambda prover: prover.moves(len(self._steps)))

    def _retrieved(self, prover: Backend, query: str | None, state: State | None = None) -> State:
        state = state or self._states[-1]
        if query is not None and (flaw := text_flaw(query)):
            raise Rejected(f"the query {flaw}")
        # The first retrieval indexes the whole library, which is like opening.
        timeout = self._left(self._open_timeout)
        return replace(
            state, premises=prover.retrieve(state.depth, query, self._retrieval, timeout)
        )

    def _penalty(self) -> float:
        return self._rewards.depth_penalty * min(len(self._steps) / self._max_proof_depth, 1)

    def _failure_reward(self, action: Action) -> float:
        is_tactic = action.kind == "run_tactic"
        return self._rewards.failed - self._penalty() if is_tactic else self._rewards.retrieve

    def _left(self, timeout: float) -> float:
        if self._deadline == math.inf:
            return timeout
        return max(self._deadline - time.monotonic(), 0.001)

    def _with_prover(self, use: Callable[[Backend], _Result]) -> _Result:
        prover, is_kept = self._stable.claim(self._ticket, self.problem)
        is_loaded, self._is_loaded = is_kept and self._is_loaded, False
        try:
            if not is_loaded:
                self._load(prover)
            result = use(prover)
            self._is_loaded = True
            return result
        except Rejected:
            self._is_loaded = True
            raise
        finally:
            if self._is_loaded:
                self._stable.rest(self._ticket)
            else:
                self._stable.release(self._ticket)

    def _load(self, prover: Backend) -> None:
        try:
            goals = prover.open(self.problem, self._left(self._open_timeout))
            if not self._states:
                first, is_wanted = State(goals), self._retrieval.every_step
                self._first = self._retrieved(prover, None, first) if is_wanted else first
                self._states.append(self._first)
            for depth, tactics in enumerate(self._steps):
                prover.run(depth, tactics, self._left(self._open_timeout))
        except Rejected as error:
            doing = "replaying the proof" if self._states else "opening the problem"
            raise ProverLost(f"{doing} failed: {error}", error.timed_out) from error


def require_action(action: object) -> None:
    if not isinstance(action, Action):
        raise InputError(f"expected an Action, such as Action.run_tactic(...), not {action!r}")
