"""Letting a command hand over what it has when it is told to stop."""

import contextlib
import signal
import threading
from collections.abc import Iterator

# People press Ctrl-C again if the first seems slow. The press after these ends the command at once.
_PATIENT_PRESSES = 3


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
