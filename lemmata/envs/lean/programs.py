"""Running one of Lean's programs to its end."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from lemmata._peano import InputError
from lemmata.envs.programs import find_program

_INSTALL = "install Lean 4 with elan (https://lean-lang.org/install), or run `make tools`"


def lean_program(name: str) -> str:
    found = find_program(name)
    if found is None:
        raise InputError(f"`{name}` is not on the path: {_INSTALL}")
    return found


def output_of(
    command: Sequence[str],
    failure: str,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> str:
    finished = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if finished.returncode != 0:
        raise InputError(f"{failure}:\n{(finished.stdout + finished.stderr).strip()[:2000]}")
    return finished.stdout
