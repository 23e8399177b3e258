"""Running tasks on processes of this machine.

The standard pools will not do: one dead worker breaks a `ProcessPoolExecutor` and hangs a
`multiprocessing.Pool`, both import the caller's main module again, and neither ends its workers
when the parent is killed.
"""

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection, wait

import msgspec

from lemmata.cluster.cores import count_cores
from lemmata.cluster.transport import DISMISSAL_SECONDS, Answered, Attempt, Began, Event, Lost

# The first byte of what a process sends. After its last answer it is to be replaced.
WANTS_WEIGHTS, ANSWER, LAST_ANSWER = b"w", b"a", b"z"
_POLL_SECONDS = 0.02
# Each process holds its own CUDA context, and a few keep a GPU busy.
_WORKERS_PER_GPU = 4


def default_workers(gpus: int) -> int:
    return min(count_cores(), _WORKERS_PER_GPU * gpus) if gpus else count_cores()


class _Worker:
    def __init__(self, number: int, imports: Sequence[str]) -> None:
        ours, theirs = socket.socketpair()
        environment = {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "lemmata.cluster.process",
                    str(theirs.fileno()),
                    str(number),
                    *imports,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | environment,
                # Ctrl-C reaches the parent alone, which then ends its workers.
                process_group=0,
            )
        self.connection = Connection(ours.detach())
        self.attempt: Attempt | None = None

    def send(self, *messages: bytes) -> None:
        # A death is met when polling, as the end of the connection.
        with contextlib.suppress(ConnectionError):
            for message in messages:
                self.connection.send_bytes(message)

    def has_died(self) -> bool:
        return self._process.poll() is not None

    def end(self) -> int:
        """Ends the process, and gives its exit status."""
        with self._process:
            self._process.kill()
        self.connection.close()
        return self._process.returncode


class LocalTransport:
    """Starts workers when they are needed, and ends them all when it is closed."""

    def __init__(self, size: int, imports: Sequence[str] = ()) -> None:
        """Each worker imports these modules, which register networks."""
        self._numbers = {f"process {number}": number for number in range(size)}
        self._imports = imports
        self._workers: dict[str, _Worker] = {}
        # The attempts that wait for a worker, and the news for the next poll.
        self._held: list[Attempt] = []
        self._events: list[Event] = []
        # When each dismissed worker may be used again.
        self._returns: dict[str, float] = {}

    def workers(self) -> Mapping[str, int]:
        now = time.monotonic()
        return {name: 1 for name in self._numbers if self._returns.get(name, now) <= now}

    def make_room(self, wanted: int, is_urgent: bool) -> int:
        self._hand_out()
        return min(wanted, len(self._idle()))

    def send(self, attempts: Sequence[Attempt]) -> None:
        self._held += attempts
        self._hand_out()

    def poll(self) -> list[Event]:
        self._hand_out()
        busy = [worker.connection for worker in self._workers.values() if worker.attempt]
        ready = wait(busy, 0 if self._events else _POLL_SECONDS)
        for name, worker in list(self._workers.items()):
            if worker.connection in ready and worker.attempt:
                self._hear(name, worker, worker.attempt)
        events, self._events = self._events, []
        return events

    def withdraw(self, attempts: Sequence[str]) -> list[str]:
        withdrawn = [each.name for each in self._held if each.name in attempts]
        self._held = [each for each in self._held if each.name not in withdrawn]
        return withdrawn

    def abandon(self, attempt: str) -> None:
        for name, worker in list(self._workers.items()):
            if worker.attempt and worker.attempt.name == attempt:
                self._workers.pop(name).end()

    def dismiss(self, worker: str) -> None:
        self._returns[worker] = time.monotonic() + DISMISSAL_SECONDS

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].end()

    def _idle(self) -> list[str]:
        return [name for name in self.workers() if not self._is_busy(name)]

    def _is_busy(self, name: str) -> bool:
        return name in self._workers and self._workers[name].attempt is not None

    def _hand_out(self) -> None:
        pairs = []
        for attempt in list(self._held):
            # One that is running is better than one that would have to start.
            idle = sorted(self._idle(), key=lambda name: name not in self._workers)
            name = attempt.worker or next(iter(idle), None)
            if name is not None and not self._is_busy(name):
                self._held.remove(attempt)
                self._running(name).attempt = attempt
                pairs.append((name, attempt))
        # All start before any is sent to, so that they load side by side.
        for name, attempt in pairs:
            seconds_left = repr(attempt.deadline - time.monotonic()).encode()
            self._workers[name].send(seconds_left, msgspec.json.encode(attempt.task))
            self._events.append(Began(attempt.name, name, time.monotonic()))

    def _running(self, name: str) -> _Worker:
        if name in self._workers and self._workers[name].has_died():
            self._workers.pop(name).end()
        if name not in self._workers:
            self._workers[name] = _Worker(self._numbers[name], self._imports)
        return self._workers[name]

    def _hear(self, name: str, worker: _Worker, attempt: Attempt) -> None:
        try:
            message = worker.connection.recv_bytes()
        except (EOFError, OSError):
            reason = f"its worker died with exit status {self._workers.pop(name).end()}"
            self._events.append(Lost(attempt.name, reason, is_suspect=True))
            return
        if message == WANTS_WEIGHTS and attempt.weights:
            worker.send(attempt.weights.content)
            return
        worker.attempt = None
        self._events.append(Answered(attempt.name, message[1:]))
        if message.startswith(LAST_ANSWER):
            self._workers.pop(name).end()
