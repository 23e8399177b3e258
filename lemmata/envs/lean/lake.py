"""How a file is compiled in its project: under what name, and with what options."""

import json
import subprocess
import tempfile
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from lemmata.envs.lean.programs import lean_program
from lemmata.envs.lean.toolchain import toolchain

Options = list[tuple[str, str]]


def file_setup(project: Path | None, file: Path) -> tuple[str, Options]:
    """The file's module name, and the options that its lakefile sets."""
    setup = project and _lake(project, "setup-file", "--no-build", "--no-cache", str(file))
    if not (project and setup):
        # Lake's reason, such as an import that is not built, comes out when Lean reads the file.
        return _module_outside_projects(project, file), []
    given = json.loads(setup.splitlines()[-1])
    options = given.get("options", {}).items()
    return given["name"], [
        *_argument_options(project, given["name"]),
        *((key, value if isinstance(value, str) else json.dumps(value)) for key, value in options),
    ]


def _module_outside_projects(project: Path | None, file: Path) -> str:
    """Lean names some instances after their module, and its own library cites those names."""
    library = (toolchain(project).root / "src" / "lean").resolve()
    is_own = file.is_relative_to(library)
    return ".".join(file.relative_to(library).with_suffix("").parts) if is_own else "_stdin"


def _argument_options(project: Path, module: str) -> Options:
    """Those that are given to `lean` as `-DNAME=VALUE`, which `lake setup-file` leaves out."""
    package = _configuration(project)
    libraries = [
        library
        for library in package.get("lean_lib", [])
        if any(f"{module}.".startswith(f"{r}.") for r in library.get("roots", [library["name"]]))
    ]
    words = [
        word
        for key in ("weakLeanArgs", "moreLeanArgs")
        for table in (package, *libraries)
        for word in table.get(key, [])
    ]
    settings = (
        word.removeprefix("-D")
        for before, word in zip(["", *words], words, strict=False)
        if before == "-D" or word.startswith("-D")
    )
    return [setting.partition("=")[::2] for setting in settings if setting]


def _configuration(project: Path) -> dict[str, Any]:
    """Lake prefers a lakefile in Lean to one in TOML."""
    if not (program := project / "lakefile.lean").is_file():
        return tomllib.loads((project / "lakefile.toml").read_text(encoding="utf-8"))
    return _translated(project, program.read_bytes())


@cache
def _translated(project: Path, _lakefile: bytes) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "lakefile.toml")
        _lake(project, "translate-config", "toml", str(file))
        return tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


def _lake(project: Path, *arguments: str) -> str | None:
    command = [lean_program("lake"), *arguments]
    finished = subprocess.run(command, cwd=project, capture_output=True, text=True)
    return finished.stdout if finished.returncode == 0 else None
