"""The files of a run. Each appears whole or not at all, and so does each row of a log."""

import fcntl
import itertools
import json
import os
import socket
import uuid
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import msgspec

from lemmata._peano import InputError
from lemmata.logic.files import remove_partial_files, write_atomically

FORMAT = "lemmata-run"
FORMAT_VERSION = 3
CONFIG_FILE = ".hydra/config.yaml"
OVERRIDES_FILE = ".hydra/overrides.yaml"
STATE = "state"
# Minimo's runs have no manifest, and are not to be overwritten either.
_SIGNS_OF_A_RUN = ("run.json", "log.jsonl", "0.pt", ".hydra")
_LOGS = ("log.jsonl", "metrics.jsonl")
_LIST_START, _LIST_END = b"[\n", b"\n]\n"

Row = dict[str, Any]


def holds_a_run(path: Path) -> bool:
    return any((path / name).exists() for name in _SIGNS_OF_A_RUN)


def require_run(path: Path) -> Row:
    """The manifest of a run that this version can read."""
    if not path.is_dir():
        raise InputError(f"there is no run directory at {path}")
    try:
        manifest = json.loads((path / "run.json").read_bytes())
    except (FileNotFoundError, ValueError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(f"{path} is no Lemmata run: it has no run.json, or a damaged one")
    if manifest.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} has format version {manifest.get('format_version')}, and this Lemmata reads "
            f"up to version {FORMAT_VERSION}; upgrade Lemmata"
        )
    return manifest


def read_rows(path: Path) -> list[Row]:
    """The rows of a JSON Lines file; none if there is no file."""
    rows = []
    for number, line in enumerate(_whole_lines(path), 1):
        try:
            rows.append(msgspec.json.decode(line, type=dict[str, Any]))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path}:{number}: this line is damaged; mend or delete it") from error
    return rows


def _whole_lines(path: Path) -> list[bytes]:
    """Without a last one that is still being written, or whose writer was killed."""
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    if lines and not lines[-1].endswith(b"\n"):
        try:
            msgspec.json.decode(lines[-1])
            lines[-1] += b"\n"
        except (msgspec.DecodeError, UnicodeDecodeError):
            del lines[-1]
    return lines


class RunDirectory:
    """Holds the run's lock until it is closed or its process ends, however that happens."""

    def __init__(self, path: Path, run_id: str) -> None:
        self.path, self.run_id = path, run_id
        (path / STATE).mkdir(exist_ok=True)
        self._lock = (path / STATE / "lock").open("a+")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            with self._lock:
                self._lock.seek(0)
                holder = self._lock.read() or "another process"
            raise InputError(f"{path} is in use: its teacher, {holder}, is still running") from None
        self._lock.truncate(0)
        self._lock.write(f"process {os.getpid()} on {socket.gethostname()}")
        self._lock.flush()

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
            return cls(candidate, uuid.uuid4().hex[:16])
        raise already_a_run(path)

    @classmethod
    def reopen(cls, path: Path) -> Self:
        directory = cls(path, require_run(path)["id"])
        remove_partial_files(path)
        for log in filter(Path.exists, (path / name for name in _LOGS)):
            if (whole := b"".join(_whole_lines(log))) != log.read_bytes():
                write_atomically(log, whole)
        return directory

    def write_manifest(self, job: str | None) -> None:
        """Comes last when a run is set up: a run with a manifest can be resumed.

        `job` is the id under which a launcher may start the run again.
        """
        manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, "id": self.run_id}
        manifest |= {"lemmata": version("lemmata"), "job": job}
        self.write("run.json", json.dumps(manifest) + "\n")

    def close(self) -> None:
        with self._lock:
            self._lock.truncate(0)

    def write(self, name: str, content: bytes | str) -> None:
        write_atomically(self.path / name, content)

    def write_list(self, name: str, rows: Iterable[Any], after: str | None = None) -> None:
        """A JSON list with one row a line, which starts with the rows of the file `after`."""
        lines = [msgspec.json.encode(row) for row in rows]
        if after is not None and (self.path / after).exists():
            earlier = (self.path / after).read_bytes()
            if not (earlier.startswith(_LIST_START + b'{"') and earlier.endswith(_LIST_END)):
                earlier = self._rewritten(after, earlier)
            lines = [*filter(None, [earlier[len(_LIST_START) : -len(_LIST_END)]]), *lines]
        self.write(name, _LIST_START + b",\n".join(lines) + _LIST_END)

    def rows(self, name: str) -> list[Row]:
        return read_rows(self.path / name)

    def append(self, name: str, row: Row) -> None:
        path = self.path / name
        if not path.exists():
            self.write(name, msgspec.json.encode(row) + b"\n")
            return
        size = path.stat().st_size
        try:
            with path.open("ab") as file:
                file.write(msgspec.json.encode(row) + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            os.truncate(path, size)
            raise OSError(error.errno, error.strerror, str(path)) from error

    def replace(self, name: str, row: Row, is_old: Callable[[Row], bool]) -> None:
        """Writes a row in place of the old ones, of which there must be some."""
        lines = _whole_lines(self.path / name)
        places = [n for n, old in enumerate(self.rows(name)) if is_old(old)]
        lines[places[0] : places[-1] + 1] = [msgspec.json.encode(row) + b"\n"]
        self.write(name, b"".join(lines))

    def _rewritten(self, name: str, content: bytes) -> bytes:
        try:
            rows = msgspec.json.decode(content, type=list[Any])
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{self.path / name} is damaged; mend or delete it") from error
        return _LIST_START + b",\n".join(map(msgspec.json.encode, rows)) + _LIST_END


def already_a_run(path: Path) -> InputError:
    return InputError(
        f"{path} already holds a run; resume it with +continue={path} (from Python, resume=True), "
        "or choose another directory"
    )
