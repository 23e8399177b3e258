"""Talking to the Lean server, and keeping one running that has the right imports."""

import os
import re
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from lemmata._peano import InputError
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.envs.lean.lake import file_setup
from lemmata.envs.lean.toolchain import Toolchain, toolchain
from lemmata.envs.problem import Problem
from lemmata.envs.process import Process, timeout_message

STANDARD_AXIOMS = ("propext", "Classical.choice", "Quot.sound")
_KEPT_SOURCES = 16

_Value = TypeVar("_Value")
# Gives the command and environment that run a server, which may be in a sandbox.
Launcher = Callable[[Toolchain, Path | None], tuple[list[str], dict[str, str]]]


class Outline(msgspec.Struct):
    """A theorem of a file."""

    name: str
    statement: str
    tactics: tuple[str, ...] | None


@dataclass
class Source:
    """A file or header that the server holds."""

    number: int
    theorems: list[Outline] = field(default_factory=list)


class _Reply(msgspec.Struct):
    status: str
    value: msgspec.Raw


class _OtherImports(Exception):
    pass


def launch_plainly(tools: Toolchain, _project: Path | None) -> tuple[list[str], dict[str, str]]:
    return [str(tools.server), str(tools.root)], os.environ | {"LEAN_PATH": tools.lean_path}


class LeanClient:
    def __init__(self, memory_mb: int, launcher: Launcher = launch_plainly) -> None:
        self._memory_mb, self._launcher = memory_mb, launcher
        self._process: Process | None = None
        self._project: Path | None = None
        self._sources: OrderedDict[tuple[Path | None, str], Source] = OrderedDict()
        self._loads = 0
        self._posed: tuple[int, str | None] | None = None
        # Counts the processes, so that callers can tell when what they remember is stale.
        self.generation = 0

    def load(self, problem: Problem, timeout: float) -> Source:
        """Starts the server if need be, and has it import what the problem's source does."""
        if self._process is None or self._project != problem.project or not self._process.is_fit:
            self._start(problem.project)
        key = (problem.file, problem.source)
        if key not in self._sources:
            try:
                self._sources[key] = self._send_source(problem, timeout)
            except _OtherImports:
                self._start(problem.project)
                self._sources[key] = self._send_source(problem, timeout)
        self._sources.move_to_end(key)
        return self._sources[key]

    def pose(self, problem: Problem, timeout: float) -> dict[str, object]:
        """Has the server elaborate a statement, unless it holds it. The fields that name it."""
        posed = self.load(problem, timeout).number, problem.statement
        fields: dict[str, object] = {"source": posed[0], "statement": posed[1]}
        if posed != self._posed:
            self._posed = None
            self.ask(type(None), timeout, "verify", **fields)
            self._posed = posed
        return fields

    def ask(self, reply: type[_Value], timeout: float, op: str, **fields: Any) -> _Value:
        if self._process is None:
            raise ProverLost("Lean has ended")
        milliseconds = int(timeout * 1000)
        request = msgspec.json.encode({"op": op, "milliseconds": milliseconds, **fields}) + b"\n"
        answer, _ = self._process.exchange(request, _is_complete, timeout)
        parsed = msgspec.json.decode(answer[answer.rfind(b"\x01") + 1 :], type=_Reply)
        if parsed.status == "ok":
            return msgspec.json.decode(parsed.value, type=reply)
        if parsed.status == "other-imports":
            raise _OtherImports
        if parsed.status == "timeout":
            raise Rejected(timeout_message(timeout), timed_out=True)
        message = msgspec.json.decode(parsed.value, type=str).strip()
        if parsed.status == "rejected":
            raise Rejected(message)
        if parsed.status == "ill-posed":
            raise InputError(message)
        self.close()
        raise ProverLost(f"the Lean server failed: {message}")

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
        self._process = None

    def _start(self, project: Path | None) -> None:
        self.close()
        command, environment = self._launcher(toolchain(project), project)
        self._process = Process("Lean", command, self._memory_mb, project, environment)
        self._project = project
        self._sources.clear()
        self.generation += 1

    def _send_source(self, problem: Problem, timeout: float) -> Source:
        file, project = problem.file, problem.project
        module, options = ("_stdin", []) if file is None else file_setup(project, file)
        is_full = len(self._sources) >= _KEPT_SOURCES
        oldest = [next(iter(self._sources))] if is_full else []
        self._loads += 1
        try:
            self.ask(
                type(None),
                timeout,
                "load",
                source=self._loads,
                text=problem.source,
                path=str(file or "header"),
                module=module,
                options=options,
                drop=[self._sources[key].number for key in oldest],
            )
        except InputError as error:
            raise InputError(_with_advice(str(error), project)) from None
        for key in oldest:
            del self._sources[key]
        return Source(self._loads)


def allowed_axioms(extra: Sequence[str]) -> list[str]:
    return [*STANDARD_AXIOMS, *extra]


def _is_complete(reply: bytearray) -> bool:
    return reply.endswith(b"}\n") and b"\x01" in reply


def _with_advice(error: str, project: Path | None) -> str:
    if not re.search("unknown module prefix|object file .* does not exist", error):
        return error
    reason = error.splitlines()[0]
    if project is None:
        return f"{reason}; give as the project a built Lake project that has this library"
    return (
        f"{reason}; run `lake build` in {project}, and see that its lakefile requires this library"
    )
