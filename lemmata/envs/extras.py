"""Optional dependencies."""

import importlib.util

from lemmata._peano import InputError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise InputError(
            f"{purpose} needs the `{extra}` extra: "
            f'in your clone of Lemmata, run pip install ".[{extra}]"'
        )
