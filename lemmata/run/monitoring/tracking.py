"""Sending a run's metrics to wandb.

wandb can prompt, hang and raise, so it gets a process of its own that the teacher never waits long
for: `python -m lemmata.run.monitoring.wandb_process`.
"""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import IO, Any, Self, cast

import msgspec

from lemmata.logic.scripts import script_text
from lemmata.prover.outcomes import Outcome
from lemmata.run.config.schema import Config
from lemmata.run.storage.directory import RunDirectory

_CLOSING_SECONDS = 20


def _table_row(theorem: Outcome) -> dict[str, Any]:
    return {
        "iteration": theorem.iteration,
        "name": theorem.name,
        "statement": theorem.problem,
        "difficulty": theorem.difficulty,
        "source": theorem.source,
        "steps": len(theorem.actions or []),
        "proof": script_text(theorem.proof or []),
    }


class Tracker:
    def __init__(self, config: Config, directory: RunDirectory) -> None:
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._process = None
        if not config.job.wandb_project:
            return
        environment = {name: value for name, value in os.environ.items() if name != "REDIS"}
        self._process = subprocess.Popen(
            [sys.executable, "-m", "lemmata.run.monitoring.wandb_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        threading.Thread(target=self._feed, args=[self._process.stdin], daemon=True).start()
        self._send(
            {
                "project": config.job.wandb_project,
                "id": directory.run_id,
                "name": directory.path.resolve().name,
                "dir": str(directory.path),
                "config": asdict(config),
            }
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._process is None:
            return
        self._lines.put(None)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_CLOSING_SECONDS if failure is None else 0.5)
        finally:
            if self._process.poll() is None:
                os.killpg(self._process.pid, signal.SIGKILL)
                self._process.wait()

    def log(self, metrics: Mapping[str, Any], theorems: Iterable[Outcome]) -> None:
        if self._process is not None and self._process.poll() is None:
            self._send({"metrics": metrics, "theorems": [*map(_table_row, theorems)]})

    def _send(self, message: Mapping[str, Any]) -> None:
        self._lines.put(msgspec.json.encode(message) + b"\n")

    def _feed(self, pipe: object) -> None:
        with contextlib.suppress(OSError), cast(IO[bytes], pipe) as stream:
            for line in iter(self._lines.get, None):
                stream.write(line)
                stream.flush()
