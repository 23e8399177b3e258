"""Proof scripts, as lists of lines with a nested list for each block."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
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
_WORD = re.compile(r"[^\s()\[\]{}:.,]+")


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
    listed = list(theorems)
    names = free_names(theory, (theorem.name for theorem in listed), reserved)
    named = (each._replace(name=name) for each, name in zip(listed, names, strict=True))
    texts = [theory.source, *lemmas, *map(theorem_text, named)]
    return "\n".join(texts)


def free_names(theory: Theory, wishes: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """For each wish a name for a theorem that is legal, free and like it."""
    names, taken, counts = [], {"prop", "type", "lambda", *reserved}, Counter[str]()
    for wish in wishes:
        # Printed proofs call their variables by a letter and perhaps a number, and their terms
        # cannot mention these theorems, so only declared and reserved names can clash.
        name = stem = re.sub(r"[^A-Za-z0-9_]+", "_", wish).strip("_") or "unnamed"
        while name in taken or theory.engine.declares(name):
            counts[stem] += 1
            name = f"{stem}_{counts[stem] + 1}"
        taken.add(name)
        names.append(name)
    return names


def renamed(script: Script, names: Mapping[str, str]) -> Script:
    """With the rules and symbols that its steps mention under new names."""
    return [renamed_text(it, names) if isinstance(it, str) else renamed(it, names) for it in script]


def renamed_text(text: str, names: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: names.get(word[0], word[0]), text)
