"""How `coqc` would be started for a problem: its project's options, and its module's name."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lemmata._peano import InputError, read_text
from lemmata.envs.problem import Problem
from lemmata.envs.provers import project_file

# Unlike a shell, coq_makefile knows no escapes, and an apostrophe is a letter outside `-arg`.
_WORD = re.compile(r'#[^\n]*|"([^"]*)"|([^\s#]+)', re.ASCII)
_ARGUMENT = re.compile(r"(?:'[^']*'?|[^\s'])+", re.ASCII)
# In the order in which coq_makefile passes them, each with the number of its operands.
_PATH_OPTIONS = {"-I": 1, "-Q": 2, "-R": 2}
_FLAG_VARIABLES = ("COQFLAGS", "COQEXTRAFLAGS", "ROCQFLAGS", "ROCQEXTRAFLAGS")
# These concern only the compiler's output, and coqidetop refuses them or garbles its replies.
_OUTPUT_OPTIONS = {"-o": 1, "-dump-glob": 1, "-color": 1, "-diffs": 1} | dict.fromkeys(
    ("-noglob", "-no-glob", "-verbose", "-vos", "-vok", "-vio", "-quick", "-emacs", "-time"), 0
)


class Setup(NamedTuple):
    folder: Path | None
    options: tuple[str, ...]


def setup_of(problem: Problem, is_named: bool = True) -> Setup:
    """Unless it `is_named`, a file is the module `Top`, as a statement is."""
    found = problem.project and project_file("coq", problem.project)
    options = _project_options(found) if found else []
    if problem.file is not None:
        # The files that make up the prelude are compiled without it.
        if problem.file.parent.name == "Init" and problem.file.with_name("Prelude.v").exists():
            options += ["-noinit"] * (not found)
        options += ["-topfile", str(problem.file)] * is_named
    return Setup(problem.project, tuple(options))


def _project_options(file: Path) -> list[str]:
    words = _words(file)
    flags: list[str] = []
    paths: dict[str, list[str]] = {option: [] for option in _PATH_OPTIONS}
    previous = ""
    try:
        for word in words:
            if word in _PATH_OPTIONS:
                paths[word] += [word, *[next(words) for _ in range(_PATH_OPTIONS[word])]]
            elif word == "-arg" or (word == "=" and previous in _FLAG_VARIABLES):
                flags += [each.replace("'", "") for each in _ARGUMENT.findall(next(words))]
            elif word == "=":
                next(words)
            elif word == "-native-compiler":
                flags += [word, next(words)]
            previous = word
    except StopIteration:
        raise InputError(f"{file} ends in the middle of `{word}`") from None
    return [*_without_output_options(flags), *(each for part in paths.values() for each in part)]


def _words(file: Path) -> Iterator[str]:
    for word in _WORD.finditer(read_text(file)):
        if word[2] and word[2].startswith('"'):
            raise InputError(f"{file} has a quote that is never closed: {word[2]}")
        if word.lastindex:
            yield word[word.lastindex]


def _without_output_options(flags: list[str]) -> Iterator[str]:
    rest = iter(flags)
    for flag in rest:
        if flag not in _OUTPUT_OPTIONS:
            yield flag
        elif _OUTPUT_OPTIONS[flag]:
            next(rest, None)
