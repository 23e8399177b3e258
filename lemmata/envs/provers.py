"""Which provers there are, and how their files and projects are recognised."""

import os
from pathlib import Path

from lemmata._peano import InputError
from lemmata.logic.spelling import suggestion

StrPath = str | os.PathLike[str]

# `register_backend` adds to it.
SUFFIXES = {"peano": ".p", "lean": ".lean", "coq": ".v"}
PROJECT_FILES = {"lean": ("lakefile.toml", "lakefile.lean"), "coq": ("_CoqProject", "_RocqProject")}


def require_prover(prover: str) -> None:
    if prover not in SUFFIXES:
        hint = suggestion(str(prover).lower(), SUFFIXES) or "."
        raise InputError(f"unknown prover `{prover}`{hint} There are: {', '.join(SUFFIXES)}")


def prover_of(file: Path) -> str:
    provers = {suffix: prover for prover, suffix in SUFFIXES.items()}
    if file.suffix not in provers:
        raise InputError(f"{file} is for no known prover: it must end in {', '.join(provers)}")
    return provers[file.suffix]


def project_folder(prover: str, project: StrPath) -> Path:
    folder = Path(project).expanduser()
    if not folder.is_dir():
        raise InputError(f"there is no project folder {folder}")
    if prover in PROJECT_FILES and not project_file(prover, folder):
        raise InputError(f"{folder} is no project: it has no {' or '.join(PROJECT_FILES[prover])}")
    return folder.resolve()


def nearest_project(prover: str, file: Path) -> Path | None:
    return next((folder for folder in file.parents if project_file(prover, folder)), None)


def project_file(prover: str, folder: Path) -> Path | None:
    files = (folder / name for name in PROJECT_FILES.get(prover, ()))
    return next((file for file in files if file.is_file()), None)
