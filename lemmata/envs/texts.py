"""Checks of the text that a caller wants sent to a prover."""

import re
from collections.abc import Sequence

from lemmata._peano import InputError

_NO_CHARACTER = re.compile("[\0-\x08\x0b\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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
