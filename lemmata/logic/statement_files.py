"""Statement files: one statement a line, as `name. statement` or just `statement`."""

import re
from pathlib import Path
from typing import NamedTuple

from lemmata._peano import InputError, read_text
from lemmata.logic.theory import Theory

_COMMENT = re.compile(r"/\*.*?\*/")


class NamedStatement(NamedTuple):
    name: str
    text: str


class BadLine(NamedTuple):
    name: str
    text: str
    error: str


def read_statements(path: Path, theory: Theory) -> list[NamedStatement]:
    """Reads and checks every line. The error lists all bad lines."""
    lines = read_lines(path, theory)
    if errors := [line.error for line in lines if isinstance(line, BadLine)]:
        raise InputError("\n".join(errors))
    return [line for line in lines if isinstance(line, NamedStatement)]


def read_lines(path: Path, theory: Theory) -> list[NamedStatement | BadLine]:
    lines: list[NamedStatement | BadLine] = []
    first_lines: dict[str, int] = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        code = _COMMENT.sub(lambda comment: " " * len(comment[0]), line).rstrip()
        if not code or code.lstrip().startswith("#"):
            continue
        # A statement holds no period, so the last one before its end closes the name.
        start = code.removesuffix(".").rfind(".") + 1
        name = " ".join(code[:start].removesuffix(".").split()) or f"line {number}"
        errors = []
        if first_lines.setdefault(name, number) != number:
            errors.append(
                f"{path}:{number}:1: the name `{name}` is on line {first_lines[name]} too"
            )
        try:
            theory.engine.read_statement(line, str(path), number, start)
        except InputError as error:
            errors.append(str(error))
        text = " ".join(code[start:].removesuffix(".").split())
        lines.append(
            BadLine(name, text, "\n".join(errors)) if errors else NamedStatement(name, text)
        )
    if not lines:
        raise InputError(f"{path} holds no statement")
    return lines
