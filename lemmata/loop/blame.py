"""Telling a plug-in's exceptions, which need their traceback, from the loop's own."""

import contextlib
from collections.abc import Iterator

_NOTE = "This was raised by the plug-in "


@contextlib.contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error.add_note(f"{_NOTE}{name}.")
        raise


def is_from_plugin(error: BaseException) -> bool:
    return any(note.startswith(_NOTE) for note in getattr(error, "__notes__", ()))
