"""A prover and its children as one group of processes, which never outlives this one."""

import contextlib
import os
import signal
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

# The guard leads the process group, and kills it when its input ends. Only this process holds the
# other end, so that happens however it dies, whatever the prover and its children are doing.
_GUARD = ["/bin/sh", "-c", "read _; kill -s KILL 0"]

_living: "weakref.WeakSet[ProcessGroup]" = weakref.WeakSet()


class ProcessGroup:
    def __init__(
        self, command: Sequence[str], folder: Path | None, environment: Mapping[str, str] | None
    ) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        guard = subprocess.Popen(
            _GUARD, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0
        )
        self._started = [guard]
        self._end = weakref.finalize(self, _end_group, self._started)
        self.prover = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            cwd=folder,
            env=environment,
            process_group=guard.pid,
        )
        self._started.append(self.prover)
        self._family: list[psutil.Process] = []
        _living.add(self)

    @property
    def is_open(self) -> bool:
        return self._end.alive

    def close(self) -> None:
        self._end()

    def megabytes(self, is_settled: bool) -> float:
        """Of its own: libraries that it maps from files are shared, and cost nothing.

        Finding children reads all of /proc, so it is done for the last time once `is_settled`.
        """
        family, total = self._family, 0
        if not family:
            with contextlib.suppress(psutil.Error):
                prover = psutil.Process(self.prover.pid)
                family = [prover, *prover.children(recursive=True)]
            self._family = family if is_settled else []
        for member in family:
            with contextlib.suppress(psutil.Error):
                memory = member.memory_info()
                total += memory.rss - getattr(memory, "shared", 0)
        return total / 2**20

    def _disown(self) -> None:
        if self._end.detach():
            _close_pipes(self._started)


def _end_group(started: list["subprocess.Popen[bytes]"]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(started[0].pid, signal.SIGKILL)
    _close_pipes(started)
    for each in started:
        each.wait()


def _close_pipes(started: list["subprocess.Popen[bytes]"]) -> None:
    for each in started:
        for pipe in filter(None, (each.stdin, each.stdout, each.stderr)):
            pipe.close()


def _disown_all() -> None:
    """A forked child must neither talk to its parent's provers nor keep them alive."""
    for group in list(_living):
        group._disown()


os.register_at_fork(after_in_child=_disown_all)
