"""Finding the Lean that a project uses, and building the server for it once."""

import fcntl
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.envs.process import find_program

_SOURCES = Path(__file__).parent / "server"
# Each after those that it imports.
_MODULES = [
    *("Basic", "Declaration", "Layout", "Source", "Statement", "Screen", "Compiler", "Audit"),
    *("Moment", "Goals", "Premises", "Script", "Steps", "Preamble", "Answer", "Verify"),
]
_FILES = [*(f"Lemmata/{module}.lean" for module in _MODULES), "Main.lean"]
_LIBRARIES = ["Init_shared", "leanshared_2", "leanshared_1", "leanshared"]
_TESTED_VERSION = "4.33"
_INSTALL = "install Lean 4 with elan (https://lean-lang.org/install), or run `make tools`"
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
        root = Path(_output([_program("lean"), "--print-prefix"], "Lean does not start").strip())
        return Toolchain(root, _server(root), os.environ.get("LEAN_PATH", ""))
    # Elan picks the project's own toolchain by the folder.
    listed = _output([_program("lake"), "env"], f"Lake cannot load {project}", project)
    settings = dict(line.partition("=")[::2] for line in listed.splitlines())
    root = Path(settings["LEAN_SYSROOT"])
    folders = (str(project / each) for each in settings["LEAN_PATH"].split(os.pathsep))
    return Toolchain(root, _server(root), os.pathsep.join(folders))


def file_setup(project: Path | None, file: Path) -> tuple[str, list[tuple[str, str]]]:
    """The file's module name, and the options that its lakefile sets."""
    if project is not None:
        command = [_program("lake"), "setup-file", "--no-build", "--no-cache", str(file)]
        finished = subprocess.run(command, cwd=project, capture_output=True, text=True)
        if finished.returncode == 0:
            setup = json.loads(finished.stdout.splitlines()[-1])
            options = setup.get("options", {}).items()
            return setup["name"], [
                (k, v if isinstance(v, str) else json.dumps(v)) for k, v in options
            ]
    # Lake's reason, such as an import that is not built, comes out when Lean reads the file.
    return "_stdin", []


def _server(root: Path) -> Path:
    version = _output([str(root / "bin" / "lean"), "--version"], "Lean does not start").strip()
    digest = hashlib.sha256(f"{root}\n{version}".encode())
    for file in _FILES:
        digest.update((_SOURCES / file).read_bytes())
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lemmata"
    server = folder / f"lean-server-{digest.hexdigest()[:16]}"
    if not server.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "build.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not server.exists():
                _build(root, version, server)
    return server


def _build(root: Path, version: str, server: Path) -> None:
    print(f"building the Lean server, once, in {server.parent}", file=sys.stderr)
    failure = f"the server is written for Lean {_TESTED_VERSION}, and does not build with {version}"
    with tempfile.TemporaryDirectory(dir=server.parent) as scratch:
        (Path(scratch) / "Lemmata").mkdir()
        # A toolchain's C compiler may be beside it and nowhere else.
        path = f"{root / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        environment = os.environ | {"LEAN_PATH": scratch, "PATH": path}
        stems = [Path(scratch) / file.removesuffix(".lean") for file in _FILES]
        for file, stem in zip(_FILES, stems, strict=True):
            command = [str(root / "bin" / "lean"), "-o", f"{stem}.olean", "-c", f"{stem}.c", file]
            _output(command, failure, _SOURCES, environment)
        libraries, built = root / "lib" / "lean", Path(scratch) / "server"
        shared = [f"-l{name}" for name in _LIBRARIES if any(libraries.glob(f"lib{name}.*"))]
        command = [str(root / "bin" / "leanc"), "-O1", "-o", str(built)]
        command += [*(f"{stem}.c" for stem in stems), "-leanshared", *shared]
        _output([*command, f"-Wl,-rpath,{libraries}"], failure, _SOURCES, environment)
        built.replace(server)


def _program(name: str) -> str:
    found = find_program(name)
    if found is None:
        raise InputError(f"`{name}` is not on the path: {_INSTALL}")
    return found


def _output(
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
