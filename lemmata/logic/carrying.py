"""Taking lemmas along to another theory, where the kernel checks each again."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from lemmata._peano import InputError
from lemmata.logic.files import read_record
from lemmata.logic.lemmas import Lemma, cited, require_proofs
from lemmata.logic.scripts import renamed, renamed_text
from lemmata.logic.theory import Declaration, Theory

# The folder of a run with several theories. Each has a `.p` and a `.json` file there.
LIBRARIES = "libraries"


class Shelved(msgspec.Struct):
    """The library of a theory, which is known by what it assumes."""

    assumptions: list[str]
    lemmas: list[Lemma]


def read_shelves(run: Path) -> list[Shelved]:
    shelves = []
    for path in sorted((run / LIBRARIES).glob("[!.]*.json")):
        theory = Theory.load(path.with_suffix(".p"))
        shelves.append(Shelved(theory.engine.assumptions(), read_record(path, list[Lemma])))
    return shelves


def carried_to(theory: Theory, shelves: Sequence[Shelved]) -> list[Lemma]:
    """The lemmas that check here, of the shelf whose theory has most in common with this one."""
    assumptions = theory.engine.assumptions()
    assumed = set(assumptions)

    def likeness(shelf: Shelved, names: Mapping[str, str] | None) -> tuple[int, int, int]:
        as_written = len(assumed.intersection(shelf.assumptions))
        shared = as_written if names is None else len(shelf.assumptions)
        return shared, as_written, -len(shelf.assumptions)

    stocked = [(each, _renaming(each.assumptions, assumptions)) for each in shelves if each.lemmas]
    if not stocked:
        return []
    shelf, names = max(stocked, key=lambda each: likeness(*each))
    return still_proved(theory, [_renamed(each, names or {}) for each in shelf.lemmas])


def still_proved(theory: Theory, lemmas: Sequence[Lemma]) -> list[Lemma]:
    """Those whose names this theory has not taken, and whose scripts check in it."""
    kept: list[Lemma] = []
    for lemma in lemmas:
        with contextlib.suppress(InputError):
            if not theory.engine.declares(lemma.name):
                require_proofs(theory, [*cited(kept, lemma.rules), lemma])
                kept.append(lemma)
    return kept


def _renaming(old: Sequence[str], new: Sequence[str]) -> dict[str, str] | None:
    """The new names, if `new` begins with the assumptions of `old` but for those."""
    if len(old) > len(new):
        return None
    names = {}
    for before, after in zip(old, new, strict=False):
        names[Declaration.of(before).name] = Declaration.of(after).name
        if renamed_text(before, names) != after:
            return None
    return names


def _renamed(lemma: Lemma, names: Mapping[str, str]) -> Lemma:
    return msgspec.structs.replace(
        lemma,
        statement=renamed_text(lemma.statement, names),
        script=renamed(lemma.script, names),
        rules=[names.get(rule, rule) for rule in lemma.rules],
    )
