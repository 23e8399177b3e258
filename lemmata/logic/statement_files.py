"""Statement files: one statement a line, as `name. statement` or just `statement`."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from lemmata._peano import InputError, read_text
from lemmata.logic.theory import NamedStatement, Theory

_COMMENT = re.compile(r"/\*.*?\*/")
_APPLICATION = re.compile(r"\(\s*([^\s()]+)[\s(]")
_IMPLICATION = re.compile(r"\[.*(->|→)")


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
        if _holds_a_statement(name, theory):
            errors.append(f"{path}:{number}:1: this line holds two statements; give each its own")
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


def _holds_a_statement(name: str, theory: Theory) -> bool:
    """Names may hold periods and brackets, so a misspelt statement is known by how it opens."""
    parts = [part.strip() for part in name.split(".")]
    for place, part in enumerate(parts):
        opening = _APPLICATION.match(part)
        if _IMPLICATION.match(part) or (opening and theory.engine.declares(opening[1])):
            return True
        # A proposition that is one word, between its own name and the next one.
        if 0 < place < len(parts) - 1 and theory.engine.declares(part):
            with contextlib.suppress(InputError):
                return bool(theory.canonical(part))
    return False
