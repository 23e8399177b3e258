"""A local worker, which runs the tasks sent to a socket.

usage: python -m lemmata.cluster.process FD NUMBER [MODULE_TO_IMPORT ...]
"""

import os
import sys
import threading
from multiprocessing.connection import Connection

from lemmata.agent.registry import import_modules
from lemmata.cluster.execution import Executor
from lemmata.cluster.local import ANSWER, LAST_ANSWER, WANTS_WEIGHTS

# With a lag, older weights search while the newest pose and are evaluated.
_KEPT_AGENTS = 2


def _exit_with_parent() -> None:
    # The parent never writes here, so the read ends when it does, even if it is killed.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def serve(connection: Connection, number: int) -> None:
    executor = Executor(_KEPT_AGENTS, gpu=number)

    def fetch(_digest: str) -> bytes:
        connection.send_bytes(WANTS_WEIGHTS)
        return connection.recv_bytes()

    while True:
        seconds_left, task = float(connection.recv_bytes()), connection.recv_bytes()
        reply = executor.execute(task, fetch, seconds_left)
        connection.send_bytes((LAST_ANSWER if executor.is_spoilt else ANSWER) + reply)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    import_modules(sys.argv[3:])
    try:
        serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
    except (EOFError, ConnectionError):
        sys.exit(0)
