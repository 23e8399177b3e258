"""Problems: plain values that name a theorem and hold all the text that it depends on."""

import difflib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from lemmata._peano import InputError, read_text
from lemmata.envs.backend import provers_by_suffix, require_prover
from lemmata.logic.theory import Theory, suggestion

StrPath = str | os.PathLike[str]
_IMPORT = re.compile(r"^(?:(?:public |meta )*import .*|module\b|prelude\b)", re.MULTILINE)
_NO_CHARACTER = re.compile("[\0-\x08\x0b\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROJECT_FILES = {"lean": ("lakefile.toml", "lakefile.lean"), "coq": ("_CoqProject",)}


@dataclass(frozen=True)
class Problem:
    """Make one with `from_statement` or `from_file`."""

    prover: str
    # Either a statement, or the name of a theorem of `file`.
    statement: str | None = None
    name: str | None = None
    file: Path | None = None
    # The file's text when the problem was made; or the header, or Peano's theory.
    source: str = field(default="", repr=False)
    project: Path | None = None
    # Allowed besides the prover's standard ones.
    axioms: tuple[str, ...] = ()
    # The rules that Peano's moves use; None for all.
    premises: tuple[str, ...] | None = field(default=None, repr=False)

    @classmethod
    def from_statement(
        cls,
        prover: str,
        statement: str,
        *,
        header: str = "",
        theory: Theory | StrPath | None = None,
        project: StrPath | None = None,
        axioms: Sequence[str] = (),
    ) -> Self:
        """`header` precedes the statement in Lean and Coq. Peano takes a `theory` instead."""
        require_prover(prover)
        require_text("the statement", statement)
        require_text("the header", header)
        if not statement.strip():
            raise InputError("the statement is empty")
        if prover != "peano":
            if theory is not None:
                raise InputError(f"only Peano takes a theory; give {prover} a header")
            folder = None if project is None else project_folder(prover, project)
            source = header.replace("\r\n", "\n")
            statement = statement.replace("\r\n", "\n")
            return cls(prover, statement, source=source, project=folder, axioms=axiom_names(axioms))
        if theory is None or header or project is not None:
            raise InputError('a Peano statement takes a theory alone, such as theory="nat-mul"')
        loaded = theory if isinstance(theory, Theory) else _load_theory(theory)
        loaded.canonical(statement)
        # Lemmas that were only offered have no proof here, so they are left out.
        return cls(prover, statement, source=loaded.source, premises=tuple(loaded.premises))

    @classmethod
    def from_file(
        cls,
        file: StrPath,
        name: str,
        *,
        project: StrPath | None = None,
        axioms: Sequence[str] = (),
    ) -> "Problem":
        """`file` is looked for in `project`, which defaults to the nearest one above the file."""
        require_text("the theorem's name", name)
        return replace(whole_file(file, project, axioms), name=name)


def whole_file(file: StrPath, project: StrPath | None, axioms: Sequence[str]) -> Problem:
    """A problem without a name, which stands for all the theorems of a file."""
    path, provers = Path(file).expanduser(), provers_by_suffix()
    if path.suffix not in provers:
        raise InputError(f"{path} is for no known prover: it must end in {', '.join(provers)}")
    prover = provers[path.suffix]
    folder = None if project is None else project_folder(prover, project)
    if folder is not None and ((folder / path).exists() or not path.exists()):
        path = folder / path
    if not path.is_file():
        others = (each.name for each in path.parent.glob(f"*{path.suffix}"))
        raise InputError(f"there is no file {path}{suggestion(path.name, others)}")
    path = path.resolve()
    folder = folder or next((up for up in path.parents if _is_project(prover, up)), None)
    return Problem(
        prover, file=path, source=_read(path), project=folder, axioms=axiom_names(axioms)
    )


def family(problem: Problem) -> object:
    """Problems of one family can follow each other on a prover without restarting it."""
    return (
        problem.prover,
        problem.project,
        _imports(problem.source) if problem.prover == "lean" else (),
    )


class FileTheorem(NamedTuple):
    name: str
    problem: Problem
    statement: str
    # The file's own proof, a step each; None unless it is made of tactics.
    tactics: tuple[str, ...] | None


def find_theorem(problem: Problem, names: Sequence[str]) -> int:
    """The place of the problem's theorem. A name's last parts will do, if only one has them."""
    if problem.name in names:
        return names.index(problem.name)
    places = [place for place, name in enumerate(names) if name.endswith(f".{problem.name}")]
    if len(places) == 1:
        return places[0]
    if places:
        found = ", ".join(names[place] for place in places)
        raise InputError(f"`{problem.name}` is ambiguous in {problem.file}: it has {found}")
    by_last_part = {name.rpartition(".")[2]: name for name in names} | {n: n for n in names}
    close = difflib.get_close_matches(problem.name or "", by_last_part, n=5, cutoff=0.3)
    nearest = ", ".join(dict.fromkeys([by_last_part[each] for each in close] or names[:5]))
    hint = f"the nearest are {nearest}" if nearest else "it has no theorems"
    raise InputError(f"{problem.file} has no theorem `{problem.name}`; {hint}")


def project_folder(prover: str, project: StrPath) -> Path:
    folder = Path(project).expanduser()
    if not folder.is_dir():
        raise InputError(f"there is no project folder {folder}")
    if prover in _PROJECT_FILES and not _is_project(prover, folder):
        raise InputError(f"{folder} is no project: it has no {' or '.join(_PROJECT_FILES[prover])}")
    return folder.resolve()


def text_flaw(text: str) -> str | None:
    """Why no prover can be sent this text, if so."""
    found = _NO_CHARACTER.search(text)
    return found and f"holds U+{ord(found[0]):04X}, which is no character of a source file"


def require_text(what: str, text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"{what} must be a text, not {text!r}")
    if flaw := text_flaw(text):
        raise InputError(f"{what} {flaw}")


def axiom_names(axioms: Sequence[str]) -> tuple[str, ...]:
    if isinstance(axioms, str):
        raise InputError(f"axioms must be a list of names, not the text {axioms!r}")
    return tuple(axioms)


def _is_project(prover: str, folder: Path) -> bool:
    return any((folder / name).is_file() for name in _PROJECT_FILES.get(prover, ()))


def _load_theory(theory: StrPath) -> Theory:
    is_shipped = isinstance(theory, str) and not Path(theory).exists() and "." not in theory
    return _shipped_theory(str(theory)) if is_shipped else Theory.load(theory)


_shipped_theory = lru_cache(maxsize=None)(Theory.load)


def _read(path: Path) -> str:
    return _shared(read_text(path).replace("\r\n", "\n"))


@lru_cache(maxsize=32)
def _shared(text: str) -> str:
    """Problems of one file share one copy of its text."""
    return text


@lru_cache(maxsize=256)
def _imports(source: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in _IMPORT.findall(source))
