"""Running tasks on processes of this machine.

The standard pools will not do: one dead worker breaks a `ProcessPoolExecutor` and hangs a
`multiprocessing.Pool`, both import the caller's main module again, and neither ends its workers
when the parent is killed.
"""

import contextlib
import itertools
import os
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection, wait

import msgspec

from lemmata.cluster.cores import count_cores
from lemmata.cluster.task import Weights
from lemmata.cluster.transport import Answered, Lost, Message

_POLL_SECONDS = 0.25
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
        self.attempt: str | None = None
        self._weights: str | None = None

    def send(self, task: Message, weights: Weights | None, deadline: float) -> None:
        """Three messages: the seconds left, the task, and its weights unless they were sent."""
        is_new = weights is not None and weights.digest != self._weights
        self.connection.send_bytes(repr(deadline - time.monotonic()).encode())
        self.connection.send_bytes(msgspec.json.encode(task))
        self.connection.send_bytes(weights.content if weights and is_new else b"")
        self._weights = weights.digest if weights else self._weights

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
        self._size, self._imports = size, imports
        self._workers: dict[int, _Worker] = {}

    def make_room(self, wanted: int) -> int:
        for number in [n for n, worker in self._workers.items() if not worker.attempt]:
            if self._workers[number].has_died():
                self._workers.pop(number).end()
        idle = sum(not worker.attempt for worker in self._workers.values())
        free = (number for number in range(self._size) if number not in self._workers)
        # All start before any is sent to, so that they load side by side.
        for number in itertools.islice(free, max(wanted - idle, 0)):
            self._workers[number] = _Worker(number, self._imports)
            idle += 1
        return min(wanted, idle)

    def send(self, attempt: str, task: Message, weights: Weights | None, deadline: float) -> None:
        worker = next(worker for worker in self._workers.values() if not worker.attempt)
        worker.attempt = attempt
        # A death is met when polling, as the end of the connection.
        with contextlib.suppress(ConnectionError):
            worker.send(task, weights, deadline)

    def poll(self) -> list[Answered | Lost]:
        ready = wait([w.connection for w in self._workers.values() if w.attempt], _POLL_SECONDS)
        events: list[Answered | Lost] = []
        for number, worker in list(self._workers.items()):
            if worker.connection in ready and (attempt := worker.attempt):
                worker.attempt = None
                try:
                    events.append(Answered(attempt, worker.connection.recv_bytes()))
                except (EOFError, OSError):
                    status = self._workers.pop(number).end()
                    events.append(Lost(attempt, f"its worker died with exit status {status}", True))
        return events

    def withdraw_unstarted(self) -> list[str]:
        return []

    def withdraw_all(self) -> None:
        for number in [n for n, worker in self._workers.items() if worker.attempt]:
            self._workers.pop(number).end()

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].end()
