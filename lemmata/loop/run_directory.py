"""The files of a run. Each appears whole or not at all."""

import itertools
import json
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from lemmata._peano import InputError
from lemmata.logic.files import write_atomically

FORMAT = "lemmata-run"
FORMAT_VERSION = 1
# Minimo's runs have no manifest, and are not to be overwritten either.
_SIGNS_OF_A_RUN = ("run.json", "log.jsonl", "0.pt", ".hydra")


def holds_a_run(path: Path) -> bool:
    return any((path / name).exists() for name in _SIGNS_OF_A_RUN)


class RunDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._outcome_rows: list[str] = []

    @classmethod
    def create(cls, path: Path, may_rename: bool) -> Self:
        """Claims `path`; or, if it is taken and `may_rename`, the first free name after it."""
        renamed = (path.with_name(f"{path.name}_{count}") for count in itertools.count(2))
        for candidate in itertools.chain([path], renamed if may_rename else []):
            if holds_a_run(candidate):
                continue
            if candidate.exists() and not candidate.is_dir():
                raise InputError(f"the run directory {candidate} is a file")
            candidate.mkdir(parents=True, exist_ok=True)
            try:
                # Of two runs that start together, only one can make this folder.
                (candidate / ".hydra").mkdir()
            except FileExistsError:
                continue
            directory = cls(candidate)
            manifest = {"format": FORMAT, "format_version": FORMAT_VERSION}
            directory.write(
                "run.json", json.dumps(manifest | {"lemmata": version("lemmata")}) + "\n"
            )
            return directory
        raise InputError(f"{path} already holds a run; choose another hydra.run.dir")

    def write(self, name: str, content: bytes | str) -> None:
        write_atomically(self.path / name, content)

    def write_list(self, name: str, rows: Iterable[Any]) -> None:
        self._write_rows(name, [_line(row) for row in rows])

    def write_outcomes(self, iteration: int, rows: Iterable[Any], cumulative: bool) -> None:
        earlier = self._outcome_rows if cumulative else []
        self._outcome_rows = earlier + [_line(row) for row in rows]
        self._write_rows(f"outcomes_{iteration}.json", self._outcome_rows)

    def append(self, name: str, row: dict[str, Any]) -> None:
        """Adds a line by replacing the file, since a plain append can be cut short."""
        path = self.path / name
        earlier = path.read_bytes() if path.exists() else b""
        self.write(name, earlier + f"{_line(row)}\n".encode())

    def _write_rows(self, name: str, rows: Sequence[str]) -> None:
        self.write(name, "[\n" + ",\n".join(rows) + "\n]\n")


def _line(row: Any) -> str:
    return json.dumps(row, allow_nan=False)
