"""Guessing what a misspelt name meant."""

import difflib
from collections.abc import Iterable


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A clause that offers the nearest known name, or nothing if none is near."""
    nearest = difflib.get_close_matches(wrong, list(known), n=1)
    return f"; did you mean `{nearest[0]}`?" if nearest else ""
