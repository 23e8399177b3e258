"""A local worker, which runs the tasks sent to a socket.

usage: python -m lemmata.cluster.process FD NUMBER [MODULE_TO_IMPORT ...]
"""

import os
import sys
import threading
from multiprocessing.connection import Connection

from lemmata.agent.registry import import_modules
from lemmata.cluster.execution import Executor


def _exit_with_parent() -> None:
    # The parent never writes here, so the read ends when it does, even if it is killed.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def serve(connection: Connection, number: int) -> None:
    executor, weights = Executor(kept_agents=1, gpu=number), b""

    def fetch(_digest: str) -> bytes:
        return weights

    while True:
        seconds_left, task = float(connection.recv_bytes()), connection.recv_bytes()
        weights = connection.recv_bytes() or weights
        connection.send_bytes(executor.execute(task, fetch, seconds_left))


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    import_modules(sys.argv[3:])
    try:
        serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
    except (EOFError, ConnectionError):
        sys.exit(0)
