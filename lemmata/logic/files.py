"""Telling files apart, reading records, and writing so that nobody ever sees half a file."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from lemmata._peano import InputError

T = TypeVar("T")


def is_lean(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".lean"


def is_foreign(path: str | os.PathLike[str]) -> bool:
    """Whether it is named as a problem in another language than Peano."""
    return is_lean(path) or Path(path).suffix.lower() == ".smt2"


def is_problem_file(path: str | os.PathLike[str]) -> bool:
    """By its ending, which a statement file may have too."""
    return is_foreign(path) or Path(path).suffix.lower() == ".p"


def read_record(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error


def write_atomically(path: Path, content: bytes | str) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Removes what killed writers left. Nobody may be writing under `folder`."""
    for partial in folder.rglob(".*.partial"):
        partial.unlink()
