"""Running tasks on processes of this machine.

The standard pools will not do: one dead worker breaks a `ProcessPoolExecutor` and hangs a
`multiprocessing.Pool`, both import the caller's main module again, and neither ends its workers
when the parent is killed.
"""

import json
import math
import os
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Self

from lemmata.cluster.task import Task, Weights
from lemmata.prover.results import SearchResult

# Each process holds its own CUDA context, and a few keep a GPU busy.
_WORKERS_PER_GPU = 4


def count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def default_workers(gpus: int) -> int:
    return min(count_cores(), _WORKERS_PER_GPU * gpus) if gpus else count_cores()


class _Worker:
    def __init__(self, number: int) -> None:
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
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | environment,
                # Ctrl-C reaches the parent alone, which then ends its workers.
                process_group=0,
            )
        self.connection = Connection(ours.detach())
        self._weights: str | None = None

    def send(self, task: Task, weights: Weights | None, seconds_left: float) -> None:
        is_new = weights is not None and weights.digest != self._weights
        message = {
            "task": task.to_json(),
            "weights_follow": is_new,
            "seconds_left": None if seconds_left == math.inf else seconds_left,
        }
        self.connection.send_bytes(json.dumps(message).encode())
        if weights is not None and is_new:
            self.connection.send_bytes(weights.content)
            self._weights = weights.digest

    def receive(self) -> list[SearchResult]:
        return [SearchResult.from_json(each) for each in json.loads(self.connection.recv_bytes())]

    def has_died(self) -> bool:
        return self._process.poll() is not None

    def end(self) -> int:
        """Ends the process, and gives its exit status."""
        with self._process:
            self._process.kill()
        self.connection.close()
        return self._process.returncode


class LocalPool:
    """Starts workers when they are needed, and ends them all when it is left."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._workers: dict[int, _Worker] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._workers:
            self._workers.popitem()[1].end()

    def run(
        self, tasks: Sequence[Task], weights: Weights | None, deadline: float = math.inf
    ) -> Iterator[list[SearchResult]]:
        """Each task's results, in the tasks' order. The iterator must be used up.

        A task whose worker dies gives errors. At `deadline`, on the monotonic clock, running tasks
        end as out of time and those not yet started are left out.
        """
        waiting = deque(enumerate(tasks))
        running: dict[int, int] = {}  # a worker's number to its task's
        finished: dict[int, list[SearchResult]] = {}
        for wanted in range(len(tasks)):
            while wanted not in finished:
                # All start before any is sent to, so that they load side by side.
                idle = [number for number in range(self._size) if number not in running]
                for number, worker in [(n, self._worker(n)) for n in idle[: len(waiting)]]:
                    if (seconds_left := deadline - time.monotonic()) > 0:
                        running[number], task = waiting.popleft()
                        try:
                            worker.send(task, weights, seconds_left)
                        except ConnectionError:
                            continue  # its death is met below, as the end of its connection
                if not running:
                    return
                ready = wait([self._workers[number].connection for number in running])
                for number in [n for n in running if self._workers[n].connection in ready]:
                    index = running.pop(number)
                    finished[index] = self._collect(number, tasks[index])
            yield finished.pop(wanted)

    def _worker(self, number: int) -> _Worker:
        if number in self._workers and self._workers[number].has_died():
            self._workers.pop(number).end()
        if number not in self._workers:
            self._workers[number] = _Worker(number)
        return self._workers[number]

    def _collect(self, number: int, task: Task) -> list[SearchResult]:
        try:
            return self._workers[number].receive()
        except (EOFError, OSError):
            status = self._workers.pop(number).end()
            return task.failed(f"the worker process died with exit status {status}")
