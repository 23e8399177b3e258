"""Telling files apart, and writing them so that a reader or a crash never sees half of one."""

import os
from pathlib import Path


def is_lean(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".lean"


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
