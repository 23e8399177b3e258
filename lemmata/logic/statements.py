"""Statement files: one statement a line, as `name. statement` or just `statement`."""

import re
from pathlib import Path
from typing import NamedTuple

from lemmata._peano import InputError, read_text
from lemmata.logic.theory import Theory

_COMMENT = re.compile(r"/\*.*?\*/")


class Statement(NamedTuple):
    name: str
    text: str


def read_statements(path: Path, theory: Theory) -> list[Statement]:
    """Reads and checks every line. The error lists all bad lines."""
    statements: list[Statement] = []
    errors: list[str] = []
    first_lines: dict[str, int] = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        code = _COMMENT.sub(lambda comment: " " * len(comment[0]), line).rstrip()
        if not code or code.lstrip().startswith("#"):
            continue
        # A statement holds no period, so the last one before its end closes the name.
        start = code.removesuffix(".").rfind(".") + 1
        name = " ".join(code[:start].removesuffix(".").split()) or f"line {number}"
        if first_lines.setdefault(name, number) != number:
            errors.append(
                f"{path}:{number}:1: the name `{name}` is on line {first_lines[name]} too"
            )
        try:
            theory.calculus.read_statement(line, str(path), number, start)
        except InputError as error:
            errors.append(str(error))
        statements.append(Statement(name, " ".join(code[start:].removesuffix(".").split())))
    if errors:
        raise InputError("\n".join(errors))
    if not statements:
        raise InputError(f"{path} holds no statement")
    return statements
