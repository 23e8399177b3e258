"""Problems: plain values that name a theorem and hold all the text that it depends on."""

import contextlib
import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from lemmata._peano import InputError, read_text
from lemmata.envs.provers import StrPath, nearest_project, project_folder, prover_of, require_prover
from lemmata.envs.texts import axiom_names, require_text, text_flaw
from lemmata.logic.spelling import suggestion
from lemmata.logic.theory import Theory

__all__ = [
    "FileTheorem",
    "Problem",
    "StrPath",
    "axiom_names",
    "find_theorem",
    "project_folder",
    "require_text",
    "text_flaw",
    "whole_file",
]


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
    path = Path(file).expanduser()
    prover = prover_of(path)
    folder = None if project is None else project_folder(prover, project)
    if folder is not None and ((folder / path).exists() or not path.exists()):
        path = folder / path
    if not path.is_file():
        others = (each.name for each in path.parent.glob(f"*{path.suffix}"))
        raise InputError(f"there is no file {path}{suggestion(path.name, others)}")
    # Coq names a module after its file, even if that is a link.
    path = path.parent.resolve() / path.name if prover == "coq" else path.resolve()
    folder = folder or nearest_project(prover, path)
    return Problem(
        prover, file=path, source=_read(prover, path), project=folder, axioms=axiom_names(axioms)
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


def _load_theory(theory: StrPath) -> Theory:
    is_shipped = isinstance(theory, str) and not Path(theory).exists() and "." not in theory
    return _shipped_theory(str(theory)) if is_shipped else Theory.load(theory)


_shipped_theory = lru_cache(maxsize=None)(Theory.load)


def _read(prover: str, path: Path) -> str:
    text = read_text(path).replace("\r\n", "\n")
    if prover == "coq":
        # To Coq a carriage return in a string is a character like any other.
        with contextlib.suppress(UnicodeDecodeError):
            text = path.read_bytes().decode("utf-8-sig")
    return _shared(text)


@lru_cache(maxsize=32)
def _shared(text: str) -> str:
    """Problems of one file share one copy of its text."""
    return text
