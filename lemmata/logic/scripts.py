"""Proof scripts, as lists of lines with a nested list for each block."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from lemmata.logic.theory import Theory

Script: TypeAlias = list["str | Script"]
# For records that msgspec validates. It cannot follow a recursive alias, so `is_script` must.
if TYPE_CHECKING:
    Lines: TypeAlias = Script
else:
    Lines = list[Any]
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


def theorem_text(theorem: Theorem) -> str:
    return f"theorem {theorem.name} : {theorem.statement} {{\n{script_text(theorem.script, 1)}}}\n"


def peano_file(
    theory: Theory,
    theorems: Iterable[Theorem],
    lemmas: Iterable[str] = (),
    reserved: Iterable[str] = (),
) -> str:
    """The theory, the texts of `lemmas` and the theorems as one self-contained file.

    Each theorem gets a name that is legal and free and like its own.
    """
    texts, taken = [theory.source, *lemmas], {"prop", "type", "lambda", *reserved}
    counts: Counter[str] = Counter()
    for theorem in theorems:
        # Printed proofs call their variables by a letter and perhaps a number, and their terms
        # cannot mention these theorems, so only declared and reserved names can clash.
        name = stem = re.sub(r"[^A-Za-z0-9_]+", "_", theorem.name).strip("_") or "unnamed"
        while name in taken or theory.engine.declares(name):
            counts[stem] += 1
            name = f"{stem}_{counts[stem] + 1}"
        taken.add(name)
        texts.append(theorem_text(theorem._replace(name=name)))
    return "\n".join(texts)
