"""Talking to a prover's process, within limits of time and memory."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from lemmata.envs.backend import ProverLost
from lemmata.envs.process_group import ProcessGroup

_CHECK_SECONDS = 0.05
# How long a prover may take to notice that its time is up.
GRACE_SECONDS = 1.0
_KEPT_ERROR_BYTES = 600


class Crashed(ProverLost):
    """It ended by itself or outgrew its memory, as opposed to being killed from outside."""


class Process:
    def __init__(
        self,
        title: str,
        command: Sequence[str],
        memory_mb: int,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._title, self._memory_mb = title, memory_mb
        self._group = ProcessGroup(command, folder, environment)
        self._prover = self._group.prover
        assert self._prover.stdin and self._prover.stdout and self._prover.stderr
        self._input, self._output, self._errors = (
            each.fileno() for each in (self._prover.stdin, self._prover.stdout, self._prover.stderr)
        )
        self._readable = select.poll()
        for descriptor in (self._output, self._errors):
            self._readable.register(descriptor, select.POLLIN)
        self._last_errors = b""
        self._has_answered = False
        self._roomy_until = 0.0

    @property
    def is_fit(self) -> bool:
        """Whether it runs, with room to spare for another problem."""
        if not self._group.is_open or self._prover.poll() is not None:
            return False
        # Reading its memory takes a twentieth of a short proof's time.
        if (now := time.monotonic()) >= self._roomy_until:
            if self._megabytes() >= self._memory_mb / 2:
                return False
            self._roomy_until = now + _CHECK_SECONDS
        return True

    def exchange(
        self,
        request: bytes,
        is_complete: Callable[[bytearray], bool],
        timeout: float,
        interrupt: bool = False,
    ) -> tuple[bytearray, bool]:
        """The reply, and whether it came late. With `interrupt` a late prover gets SIGINT."""
        if not self._group.is_open:
            raise ProverLost(f"{self._title} has ended")
        try:
            unsent = memoryview(request)
            with contextlib.suppress(BrokenPipeError):
                while unsent:
                    unsent = unsent[os.write(self._input, unsent) :]
            return self._await_reply(is_complete, timeout, interrupt)
        except BaseException:
            # Even after Ctrl-C: the reply would be taken for that of the next request.
            self.close()
            raise

    def close(self) -> None:
        self._group.close()

    def _await_reply(
        self, is_complete: Callable[[bytearray], bool], timeout: float, interrupt: bool
    ) -> tuple[bytearray, bool]:
        reply, is_late = bytearray(), False
        started = checked = time.monotonic()
        while True:
            for descriptor, _ in self._readable.poll(_CHECK_SECONDS * 1000):
                chunk = os.read(descriptor, 1 << 16)
                if descriptor == self._errors:
                    self._last_errors = (self._last_errors + chunk)[-_KEPT_ERROR_BYTES:]
                elif not chunk:
                    raise self._ending()
                else:
                    reply += chunk
                    if is_complete(reply):
                        self._has_answered = True
                        return reply, is_late
            now = time.monotonic()
            if now > started + timeout + GRACE_SECONDS:
                raise ProverLost(timeout_message(timeout), timed_out=True)
            if now > started + timeout and not is_late:
                is_late = True
                if interrupt:
                    self._prover.send_signal(signal.SIGINT)
            if now > checked + _CHECK_SECONDS:
                checked = now
                if self._megabytes() + len(reply) / 2**20 > self._memory_mb:
                    raise Crashed(
                        f"{self._title} exceeded its memory limit of {self._memory_mb} MB"
                    )

    def _ending(self) -> ProverLost:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._prover.wait(GRACE_SECONDS)
        if (self._errors, select.POLLIN) in [
            (d, e & select.POLLIN) for d, e in self._readable.poll(0)
        ]:
            self._last_errors += os.read(self._errors, _KEPT_ERROR_BYTES)
        status, words = self._prover.returncode, self._last_errors.decode(errors="replace").strip()
        # A shell in between reports a signal as 128 plus its number.
        killed = {code for n in (signal.SIGKILL, signal.SIGTERM) for code in (-n, 128 + n)}
        if status in killed:
            return ProverLost(f"{self._title} was killed")
        return Crashed(f"{self._title} crashed with status {status}" + (words and f": {words}"))

    def _megabytes(self) -> float:
        # Once it has answered, a sandbox has started all of its processes.
        return self._group.megabytes(is_settled=self._has_answered)


class Countdown:
    """One time limit for several requests."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(self._end - time.monotonic(), 0.001)


def timeout_message(seconds: float) -> str:
    return f"timed out after {round(seconds, 1) or round(seconds, 3):g} seconds"
