"""One of the processes that train a network together. `parallel.py` starts them.

usage: python -m lemmata.agent.replica SOCKET_FD STORE_FD RANK SIZE THREADS [MODULE_TO_IMPORT ...]
"""

import contextlib
import io
import os
import sys
import threading
import traceback
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Any

import msgspec
import torch
import torch.distributed as dist
from torch import Tensor

from lemmata.agent.agent import Agent
from lemmata.agent.devices import count_gpus, use_gpu, use_threads
from lemmata.agent.examples import Example, Losses, unpack
from lemmata.agent.inference import device_of
from lemmata.agent.registry import import_modules
from lemmata.agent.subject import Subject
from lemmata.agent.training import Trainer


class Start(msgspec.Struct):
    """A replica's first message. All the later ones are rounds."""

    agent: bytes
    optimiser: bytes
    options: dict[str, Any]


class Round(msgspec.Struct):
    weights: bytes
    subjects: dict[int, Subject]
    new_examples: bytes
    steps: int
    seed: int
    deadline: float


class Stepped(msgspec.Struct, tag=True):
    losses: Losses


class Finished(msgspec.Struct, tag=True):
    weights: bytes
    optimiser: bytes


class Failed(msgspec.Struct, tag=True):
    reason: str
    is_out_of_memory: bool


def weights_bytes(network: torch.nn.Module) -> bytes:
    buffer = io.BytesIO()
    torch.save(network.state_dict(), buffer)
    return buffer.getvalue()


def restore_weights(network: torch.nn.Module, content: bytes) -> None:
    network.load_state_dict(torch.load(io.BytesIO(content), map_location="cpu", weights_only=True))


class Replica(Trainer):
    """All draw the same batch, each takes its share, and all step by the sum of their gradients.

    `DistributedDataParallel` would sum during the backward pass, which a process that runs out of
    memory could then not repeat in parts without the others.
    """

    def serve(self, task: Round, connection: Connection) -> None:
        restore_weights(self._network, task.weights)
        self._subjects = task.subjects
        self.remember(unpack(task.new_examples))
        reports = dist.get_rank() == 0
        for losses in self.train(task.steps, task.seed, task.deadline):
            if reports:
                connection.send_bytes(msgspec.msgpack.encode(Stepped(losses)))
        if reports:
            finished = Finished(weights_bytes(self._network), self.optimiser_bytes())
            connection.send_bytes(msgspec.msgpack.encode(finished))
        # Workers may share this GPU until the next round.
        self._optimiser.zero_grad()
        torch.cuda.empty_cache()

    def _find_gradients(self, examples: Sequence[Example], terms: list[int]) -> Tensor:
        losses = super()._find_gradients(examples[dist.get_rank() :: dist.get_world_size()], terms)
        weights = list(self._network.parameters())
        # The optimiser must skip weights that no process has used, as it does in one process.
        uses = losses.new_tensor([each.grad is not None for each in weights])
        gradients = (torch.zeros_like(each) if each.grad is None else each.grad for each in weights)
        pieces = [losses, uses, *(each.flatten() for each in gradients)]
        dist.all_reduce(joined := torch.cat(pieces))
        losses, uses, *sums = joined.split_with_sizes([len(piece) for piece in pieces])
        for each, count, gradient in zip(weights, uses.tolist(), sums, strict=True):
            each.grad = gradient.view_as(each).clone() if count else None
        return losses

    def _is_past(self, deadline: float) -> bool:
        """One that stopped by its own clock would leave the others waiting."""
        is_past = torch.tensor([int(super()._is_past(deadline))], device=device_of(self._network))
        dist.all_reduce(is_past)
        return bool(is_past)


def _serve(connection: Connection, store: int, rank: int, size: int) -> None:
    start = msgspec.msgpack.decode(connection.recv_bytes(), type=Start)
    use_gpu(rank)
    agent = Agent.from_bytes(start.agent, "the teacher's agent")
    assert agent.network is not None
    replica = Replica(agent.network, agent.theory.engine, **start.options)
    replica.restore_optimiser(start.optimiser)
    task = msgspec.msgpack.decode(connection.recv_bytes(), type=Round)
    # NCCL refuses two processes on one GPU, as when a run resumes on a machine with fewer.
    backend = "nccl" if count_gpus() >= size else "gloo"
    meeting = dist.FileStore(f"/dev/fd/{store}", size)  # type: ignore[attr-defined]
    dist.init_process_group(backend, store=meeting, rank=rank, world_size=size)
    while True:
        replica.serve(task, connection)
        task = msgspec.msgpack.decode(connection.recv_bytes(), type=Round)


def _exit_with_parent() -> None:
    # The parent never writes here, so the read ends when it does, even if it is killed.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    socket, store, rank, size, threads = map(int, sys.argv[1:6])
    connection = Connection(socket)
    try:
        use_threads(threads)
        import_modules(sys.argv[6:])
        _serve(connection, store, rank, size)
    except (EOFError, ConnectionError):
        pass
    except Exception as error:  # the parent raises it
        is_memory = isinstance(error, MemoryError)
        reason = str(error) if is_memory else traceback.format_exc()
        connection.send_bytes(msgspec.msgpack.encode(Failed(reason, is_memory)))
        # If it left, the others would fail too, and might be taken for the cause. If it stopped
        # reading, the parent might never finish sending.
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                connection.recv_bytes()
    os._exit(1)


if __name__ == "__main__":
    main()
