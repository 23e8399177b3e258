"""Progress and warnings, on standard error."""

import sys
from typing import NoReturn

from tqdm import tqdm


def bar(description: str, total: int) -> "tqdm[NoReturn]":
    """A bar that shows only on a terminal, and only while its phase lasts."""
    return tqdm(desc=description, total=total, disable=None, leave=False, file=sys.stderr)


def say(text: str) -> None:
    tqdm.write(text, file=sys.stderr)


def warn(text: str) -> None:
    say(f"warning: {text}")
