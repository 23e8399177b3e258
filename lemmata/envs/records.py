"""What an agent sees and does. Every record is immutable."""

from enum import StrEnum
from typing import Any, Literal, NamedTuple, Self

import msgspec

from lemmata._peano import InputError


class Hypothesis(msgspec.Struct, frozen=True):
    name: str
    type: str
    # Of a local definition.
    value: str | None = None

    def __str__(self) -> str:
        return _declaration(self.name, self.type, self.value)


class Goal(msgspec.Struct, frozen=True):
    hypotheses: tuple[Hypothesis, ...]
    conclusion: str
    # Lean's name for the case.
    name: str | None = None
    # False for a goal of Coq's that a bullet, a brace or the shelf hides from tactics.
    focused: bool = True

    def __str__(self) -> str:
        title = [f"case {self.name}"] if self.name else [] if self.focused else ["(unfocused)"]
        return "\n".join([*title, *map(str, self.hypotheses), f"⊢ {self.conclusion}"])


Goals = tuple[Goal, ...]


class Premise(msgspec.Struct, frozen=True):
    name: str
    kind: Literal["theorem", "definition"]
    statement: str
    # What a definition says, if that was asked for.
    body: str | None = None
    # BM25's; None if unranked.
    score: float | None = None

    def __str__(self) -> str:
        return _declaration(self.name, self.statement, self.body)


class State(msgspec.Struct, frozen=True):
    goals: Goals
    # How many tactic actions stand.
    depth: int = 0
    # What was retrieved in this state.
    premises: tuple[Premise, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            return msgspec.json.decode(text, type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"that is no proof state: {error}") from error

    def __str__(self) -> str:
        parts = [*map(str, self.goals)] or ["no goals"]
        if self.premises:
            parts.append("\n".join(["premises:", *map(str, self.premises)]))
        return "\n\n".join(parts)


class Action(msgspec.Struct, frozen=True):
    kind: Literal["run_tactic", "backtrack", "retrieve", "exit"]
    tactics: tuple[str, ...] = ()
    query: str | None = None

    @classmethod
    def run_tactic(cls, *tactics: str) -> Self:
        """Runs the tactics in turn, as one step. If one fails, none has run."""
        if not all(isinstance(tactic, str) for tactic in tactics):
            raise InputError(f"give each tactic as a text of its own, not {tactics!r}")
        return cls("run_tactic", tactics)

    @classmethod
    def backtrack(cls) -> Self:
        """Takes back the last `run_tactic` that succeeded."""
        return cls("backtrack")

    @classmethod
    def retrieve(cls, query: str | None = None) -> Self:
        """Fills the state's `premises`, ranked against `query` or else the first goal."""
        return cls("retrieve", query=query)

    @classmethod
    def exit(cls) -> Self:
        return cls("exit")


class Progress(StrEnum):
    STARTING = "Starting"
    STATE_CHANGED = "StateChanged"
    STATE_UNCHANGED = "StateUnchanged"
    DONE = "Done"
    FAILED = "Failed"


class Info(msgspec.Struct, frozen=True):
    progress: Progress
    error_message: str | None = None
    timed_out: bool = False
    crashed: bool = False
    # The step limit ended the episode.
    truncated: bool = False


class Transition(NamedTuple):
    state: State
    action: Action
    next_state: State
    reward: float
    done: bool
    info: Info


def _declaration(name: str, type_: str, value: str | None) -> str:
    return f"{name} : {type_}" + ("" if value is None else f" := {value}")
