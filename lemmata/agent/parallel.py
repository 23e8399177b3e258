"""Data-parallel training, by one process for each GPU of this machine.

The caller's process is not one of them. So it needs no `__main__` guard, keeps torch's one default
process group for itself, and is never stuck in a collective when a process dies or Ctrl-C comes.
"""

import contextlib
import math
import os
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any

import msgspec
import torch

from lemmata._peano import Engine, EngineError
from lemmata.agent.agent import Agent
from lemmata.agent.examples import Example, Losses, pack
from lemmata.agent.registry import modules_for
from lemmata.agent.replica import (
    Failed,
    Finished,
    Round,
    Start,
    Stepped,
    restore_weights,
    weights_bytes,
)
from lemmata.agent.training import Trainer

# They all run on this machine, so none listens to the network.
_LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"}


def make_trainer(agent: Agent, engine: Engine, processes: int, **options: Any) -> Trainer:
    """`options` are those of `Trainer`."""
    assert agent.network is not None
    if processes == 1:
        return Trainer(agent.network, engine, **options)
    return ParallelTrainer(agent, engine, processes, **options)


class ParallelTrainer(Trainer):
    """Holds the weights, the optimiser and the replay buffer between rounds, so that its processes
    can be lost. The weights change only at the end of a round, and not if it is left early."""

    def __init__(self, agent: Agent, engine: Engine, processes: int, **options: Any) -> None:
        assert agent.network is not None
        super().__init__(agent.network, engine, **options)
        self._agent, self._size, self._options = agent, processes, options
        self._replicas: _Replicas | None = None
        # How many of the newest examples the processes lack.
        self._unsent = 0

    def restore_optimiser(self, content: bytes) -> None:
        self.close()
        super().restore_optimiser(content)

    def remember(self, examples: Iterable[Example]) -> None:
        new = list(examples)
        super().remember(new)
        self._unsent += len(new)

    def train(self, steps: int, seed: int, deadline: float = math.inf) -> Iterator[Losses]:
        if not (steps and self._replay):
            return
        taken = 0
        try:
            replicas = self._replicas or self._start()
            new = list(self._replay)[max(len(self._replay) - self._unsent, 0) :]
            weights = weights_bytes(self._network)
            replicas.send(Round(weights, self._subjects, pack(new), steps, seed, deadline))
            self._unsent = 0
            while isinstance(report := replicas.receive(), Stepped):
                taken += 1
                yield report.losses
        except BaseException:
            self.close()
            raise
        restore_weights(self._network, report.weights)
        super().restore_optimiser(report.optimiser)
        self._network.steps_trained += taken

    def close(self) -> None:
        if self._replicas is not None:
            self._replicas.end()
        self._replicas = None

    def _start(self) -> "_Replicas":
        threads = max(torch.get_num_threads() // self._size, 1)
        self._replicas = _Replicas(self._size, threads, modules_for(self._network.shape.network))
        self._replicas.send(Start(self._agent.to_bytes(), self.optimiser_bytes(), self._options))
        self._unsent = len(self._replay)
        return self._replicas


class _Replicas:
    def __init__(self, size: int, threads: int, imports: list[str]) -> None:
        self._processes: dict[Connection, subprocess.Popen[bytes]] = {}
        self.end = weakref.finalize(self, _end, self._processes)
        environment = os.environ | _LOOPBACK | {"PYTHONPATH": os.pathsep.join(sys.path)}
        # They meet through a file with no name, which needs no port and outlasts no kill.
        with tempfile.TemporaryFile() as store:
            for rank in range(size):
                ours, theirs = socket.socketpair()
                with theirs:
                    shared = (theirs.fileno(), store.fileno())
                    arguments = [*map(str, (*shared, rank, size, threads)), *imports]
                    self._processes[Connection(ours.detach())] = subprocess.Popen(
                        [sys.executable, "-P", "-m", "lemmata.agent.replica", *arguments],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL,
                        pass_fds=shared,
                        env=environment,
                        # Ctrl-C reaches the parent alone, which then ends them.
                        process_group=0,
                    )

    def send(self, message: Start | Round) -> None:
        content = msgspec.msgpack.encode(message)
        for connection in self._processes:
            # A death is met when receiving, as the end of the connection.
            with contextlib.suppress(ConnectionError):
                connection.send_bytes(content)

    def receive(self) -> Stepped | Finished:
        ready, reports = wait(list(self._processes)), []
        for rank, (connection, process) in enumerate(self._processes.items()):
            if connection in ready:
                try:
                    content = connection.recv_bytes()
                except (EOFError, OSError):
                    raise EngineError(
                        f"training process {rank} died with exit status {process.wait()}"
                    ) from None
                reports.append(msgspec.msgpack.decode(content, type=Stepped | Finished | Failed))
        for report in reports:
            if isinstance(report, Failed) and report.is_out_of_memory:
                raise MemoryError(report.reason)
            if isinstance(report, Failed):
                raise EngineError(f"a training process failed:\n{report.reason}")
        # Only the first process reports anything else.
        first: Stepped | Finished = reports[0]
        return first


def _end(processes: dict[Connection, subprocess.Popen[bytes]]) -> None:
    for process in processes.values():
        process.kill()
    for connection, process in processes.items():
        process.communicate()
        connection.close()
