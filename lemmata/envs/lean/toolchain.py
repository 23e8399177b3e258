"""Finding the Lean that a project uses."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lemmata.envs.lean.build import built_server
from lemmata.envs.lean.programs import lean_program, output_of

_lookup = threading.Lock()


class Toolchain(NamedTuple):
    root: Path
    server: Path
    # Where imports are looked for, besides Lean's own library.
    lean_path: str


def toolchain(project: Path | None) -> Toolchain:
    with _lookup:
        return _toolchain(project)


@cache
def _toolchain(project: Path | None) -> Toolchain:
    if project is None:
        root = Path(
            output_of([lean_program("lean"), "--print-prefix"], "Lean does not start").strip()
        )
        return Toolchain(root, built_server(root), os.environ.get("LEAN_PATH", ""))
    # Elan picks the project's own toolchain by the folder.
    listed = output_of([lean_program("lake"), "env"], f"Lake cannot load {project}", project)
    settings = dict(line.partition("=")[::2] for line in listed.splitlines())
    root = Path(settings["LEAN_SYSROOT"])
    folders = (str(project / each) for each in settings["LEAN_PATH"].split(os.pathsep))
    return Toolchain(root, built_server(root), os.pathsep.join(folders))
