"""A proof environment with Gymnasium's interface: observations and actions are text."""

import string
from collections.abc import Sequence
from typing import Any

import msgspec

from lemmata._peano import InputError
from lemmata.envs.env import ProofEnv
from lemmata.envs.extras import require_extra
from lemmata.envs.problem import Problem
from lemmata.envs.records import Action

require_extra("gym", "gymnasium", "The Gymnasium adapter")

import gymnasium  # noqa: E402

__all__ = ["GymProofEnv"]

_COMMANDS = {":undo": Action.backtrack(), ":search": Action.retrieve(), ":quit": Action.exit()}
_SAMPLED_LENGTH = 40


class AnyText(gymnasium.Space[str]):
    """Gymnasium's own `Text` lists its characters and bounds its length; goals respect neither."""

    def __init__(self) -> None:
        super().__init__(dtype=str)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        length = self.np_random.integers(1, _SAMPLED_LENGTH)
        return "".join(self.np_random.choice(list(string.ascii_letters + " "), length))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class GymProofEnv(gymnasium.Env[str, str | Action]):
    """An action is a tactic, `:undo`, `:search`, `:quit`, or an `Action`.

    Each `reset` draws one of the problems, or takes `options={"problem": index}`. `settings` are
    those of `ProofEnv`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, problems: Problem | Sequence[Problem], render_mode: str | None = None, **settings: Any
    ) -> None:
        self._problems = [problems] if isinstance(problems, Problem) else list(problems)
        if not self._problems:
            raise InputError("give at least one problem")
        self._settings, self.render_mode = settings, render_mode
        self.observation_space, self.action_space = AnyText(), AnyText()
        self.proof_env = ProofEnv(self._problems[0], **settings)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        count = len(self._problems)
        place = (options or {}).get("problem", self.np_random.integers(count))
        if place not in range(count):
            raise InputError(f"there is no problem {place!r}: the environment has {count}")
        self.proof_env.close()
        self.proof_env = ProofEnv(self._problems[place], **self._settings)
        return str(self.proof_env.state), msgspec.to_builtins(self.proof_env.info)

    def step(self, action: str | Action) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if isinstance(action, str):
            action = _COMMANDS.get(action.strip()) or Action.run_tactic(action)
        _, _, state, reward, done, info = self.proof_env.step(action)
        terminated = done and not info.truncated
        return str(state), reward, terminated, info.truncated, msgspec.to_builtins(info)

    def render(self) -> Any:
        return self.proof_env.render() if self.render_mode == "ansi" else None

    def close(self) -> None:
        self.proof_env.close()
