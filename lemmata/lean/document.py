"""A Lean file as the server holds it: its open theorems, and the states that text leads to."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from lemmata._peano import InputError
from lemmata.envs.lean.client import LeanClient
from lemmata.envs.problem import Problem as Header
from lemmata.envs.provers import nearest_project
from lemmata.lean.source import Hole, Source

_Value = TypeVar("_Value")
_MEMORY_MB = 8192
# For the user's own text, and for a question or a trial of ours.
LONG_SECONDS, SHORT_SECONDS = 1800.0, 30.0


class Error(msgspec.Struct):
    line: int
    column: int
    text: str


class OpenTheorem(msgspec.Struct):
    """All places are bytes of the source."""

    # In full, and as it is written. An `example` has none.
    name: str | None
    written: str | None
    start: int
    keyword: int
    # From its first binder on.
    statement: tuple[int, int]
    is_private: bool
    holes: list[Hole]
    # Whether its proof is nothing but a `sorry`.
    is_whole: bool


class Command(msgspec.Struct):
    start: int
    stop: int
    # Where the command before it ends.
    after: int
    theorems: list[OpenTheorem]
    errors: list[Error]
    # The server's number for the state before it.
    state: int


class Survey(msgspec.Struct):
    # Those with open theorems or errors.
    commands: list[Command]
    # Where each `sorry` starts, in whatever command.
    sorries: list[int]
    # Where the last command ends that closes no scope, and the state there.
    last: int
    state: int


class Extension(msgspec.Struct):
    errors: list[Error]
    remarks: list[str]
    # Those of the theorem that was asked for; None if it is not declared.
    axioms: list[str] | None
    # The constants that it names, and that rest on more than the standard axioms.
    culprits: list[str]
    # In thousands.
    heartbeats: int
    state: int | None


class Document:
    def __init__(self, path: str) -> None:
        self.path, file = path, Path(path).expanduser()
        if not file.is_file():
            raise InputError(f"there is no file {path}")
        self.source, file = Source(file), file.resolve()
        project = nearest_project("lean", file)
        self._header = Header("lean", file=file, source=self.source.text, project=project)
        self._client = LeanClient(_MEMORY_MB)

    def __enter__(self) -> Self:
        try:
            self.restart()
        except BaseException:
            self._client.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def restart(self) -> None:
        """No earlier state holds after this."""
        self._client.close()
        self._reached: dict[tuple[int, str, str | None], Extension] = {}
        loaded = self._client.load(self._header, LONG_SECONDS)
        self.survey = self._client.ask(Survey, LONG_SECONDS, "survey", source=loaded.number)

    def errors(self) -> list[str]:
        return [self.described(each) for it in self.survey.commands for each in it.errors]

    def lines_of_other_sorries(self) -> list[int]:
        theorems = (each for command in self.survey.commands for each in command.theorems)
        holes = {hole.start for each in theorems for hole in each.holes}
        return sorted({self.source.line_at(it) for it in self.survey.sorries if it not in holes})

    def described(self, error: Error) -> str:
        return f"{self.path}:{error.line}:{error.column}: {error.text}"

    def extend(self, state: int, text: str, name: str | None = None) -> Extension:
        """Elaborates `text` as `lean` would. `name` is that of a theorem in it, as written."""
        if (key := (state, text, name)) not in self._reached:
            fields = {"state": state, "text": text, "name": name, "heartbeats": None}
            self._reached[key] = self._client.ask(Extension, LONG_SECONDS, "extend", **fields)
        return self._reached[key]

    def after(self, state: int, text: str, name: str | None = None) -> int:
        reached = self.extend(state, text, name).state if text.strip() else state
        assert reached is not None
        return reached

    def trial(self, state: int, text: str, name: str, heartbeats: int) -> Extension:
        fields = {"state": state, "text": text, "name": name, "heartbeats": heartbeats}
        return self._client.ask(Extension, SHORT_SECONDS, "extend", **fields)

    def focus(self, state: int, text: str, place: int) -> None:
        """On the goal at the `sorry` which starts at that byte of a command."""
        self._client.ask(type(None), LONG_SECONDS, "focus", state=state, text=text, place=place)

    def consult(self, reply: type[_Value], question: str, **fields: Any) -> _Value:
        return self._client.ask(reply, SHORT_SECONDS, "consult", ask=question, **fields)
