"""Proof scripts, as lists of lines with a nested list for each block."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from lemmata.logic.theory import Theory

Script: TypeAlias = list["str | Script"]
# Within what Python can recurse over, and far beyond what search finds.
_MAX_BLOCK_DEPTH = 200


class Theorem(NamedTuple):
    name: str
    statement: str
    script: Script


def is_script(lines: object, depth: int = 0) -> bool:
    return (
        isinstance(lines, list)
        and depth < _MAX_BLOCK_DEPTH
        and all(isinstance(line, str) or is_script(line, depth + 1) for line in lines)
    )


def script_text(script: Script, depth: int = 0) -> str:
    return "".join(
        f"{'    ' * depth}{line}\n" if isinstance(line, str) else script_text(line, depth + 1)
        for line in script
    )


def theorem_texts(theory: Theory, theorems: Iterable[Theorem]) -> Iterator[str]:
    """Each theorem as Peano text, under a name that is legal and free and like its own."""
    taken: set[str] = set()
    for wanted, statement, script in theorems:
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", wanted).strip("_") or "unnamed"
        # Printed proofs call their variables by a letter and perhaps a number, and their terms
        # cannot mention these theorems, so only declared and reserved names can clash.
        name, count = stem, 1
        while name in taken or name in ("prop", "type", "lambda") or theory.calculus.declares(name):
            count += 1
            name = f"{stem}_{count}"
        taken.add(name)
        yield f"theorem {name} : {statement} {{\n{script_text(script, 1)}}}\n"


def peano_file(theory: Theory, theorems: Iterable[Theorem]) -> str:
    """The theory and the theorems as one self-contained file."""
    return "\n".join([theory.source, *theorem_texts(theory, theorems)])
