"""Compiling the server, once for each toolchain."""

import fcntl
import hashlib
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from lemmata.envs.lean.programs import output_of

_SOURCES = Path(__file__).parent / "server"
# Each after those that it imports.
_MODULES = [
    *("Basic", "Declaration", "Layout", "Source", "Statement", "Screen", "Compiler", "Indexes"),
    *("Audit", "Moment", "Goals", "Premises", "Script", "Steps", "Preamble", "Answer", "Verify"),
    *(f"Front/{name}" for name in ("Core", "Vocabulary", "Terms", "Statements", "Known")),
    *("Front/Hints", "Front/Problem", "Front/Display", "Front/Requests", "Holes"),
]
_FILES = [*(f"Lemmata/{module}.lean" for module in _MODULES), "Main.lean"]
_LIBRARIES = ["Init_shared", "leanshared_2", "leanshared_1", "leanshared"]
_TESTED_VERSION = "4.33"


def built_server(root: Path) -> Path:
    version = output_of([str(root / "bin" / "lean"), "--version"], "Lean does not start").strip()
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
        (Path(scratch) / "Lemmata" / "Front").mkdir(parents=True)
        # A toolchain's C compiler may be beside it and nowhere else.
        path = f"{root / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        environment = os.environ | {"LEAN_PATH": scratch, "PATH": path}
        stems = [Path(scratch) / file.removesuffix(".lean") for file in _FILES]
        lean, leanc = str(root / "bin" / "lean"), str(root / "bin" / "leanc")
        run = partial(output_of, failure=failure, folder=_SOURCES, environment=environment)
        # Each module's C is compiled while Lean goes on with the next.
        with ThreadPoolExecutor() as pool:
            compiled = []
            for file, stem in zip(_FILES, stems, strict=True):
                run([lean, "-o", f"{stem}.olean", "-c", f"{stem}.c", file])
                compiled.append(
                    pool.submit(run, [leanc, "-O1", "-c", "-o", f"{stem}.o", f"{stem}.c"])
                )
            for each in compiled:
                each.result()
        libraries, built = root / "lib" / "lean", Path(scratch) / "server"
        shared = [f"-l{name}" for name in _LIBRARIES if any(libraries.glob(f"lib{name}.*"))]
        objects = [f"{stem}.o" for stem in stems]
        run([leanc, "-o", str(built), *objects, "-leanshared", *shared, f"-Wl,-rpath,{libraries}"])
        built.replace(server)
