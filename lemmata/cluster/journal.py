"""A durable record of finished tasks, so that a resumed run repeats none of them."""

import os
import threading
from pathlib import Path

import msgspec

from lemmata.cluster.task import Task
from lemmata.prover.results import SearchResult


class _Entry(msgspec.Struct):
    task: str
    results: list[SearchResult]


class Journal:
    """One line of JSON a task, under the hash of its message. A damaged line is a task not done."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._earlier: dict[str, list[SearchResult]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else []:
            try:
                entry = msgspec.json.decode(line, type=_Entry)
            except (msgspec.DecodeError, UnicodeDecodeError):
                continue
            self._earlier[entry.task] = entry.results

    def recall(self, task: Task) -> list[SearchResult] | None:
        """The results that were on file when the journal was opened."""
        return self._earlier.get(task.digest()) if self._earlier else None

    def record(self, task: Task, results: list[SearchResult]) -> None:
        try:
            with self._lock, self._path.open("ab") as file:
                # The line break comes first, so that a torn line before it spoils only itself.
                file.write(b"\n" + msgspec.json.encode(_Entry(task.digest(), results)))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from error
