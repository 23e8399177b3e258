"""Letting a command hand over what it has when it is told to stop."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from typing import TypeVar

# People press Ctrl-C again if the first seems slow. The press after these ends the command at once.
_PATIENT_PRESSES = 3
_SECONDS_BETWEEN_LOOKS = 0.1
T = TypeVar("T")


@contextlib.contextmanager
def ending_early(cancelled: threading.Event) -> Iterator[None]:
    """Ctrl-C or SIGTERM only sets `cancelled`, and `KeyboardInterrupt` comes after the block."""
    presses = 0

    def note(*_: object) -> None:
        nonlocal presses
        presses += 1
        if presses > _PATIENT_PRESSES:
            raise KeyboardInterrupt
        cancelled.set()

    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if presses:
        raise KeyboardInterrupt


def awaited(future: Future[T]) -> T:
    """Handlers run in the main thread, and a signal that goes to another does not wake it."""
    while not future.done():
        wait([future], _SECONDS_BETWEEN_LOOKS)
    return future.result()
