"""A local worker: `python -m lemmata.cluster.process FD NUMBER` runs the tasks sent to a socket."""

import json
import math
import os
import sys
import threading
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from lemmata.cluster.task import Task

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


def _exit_with_parent() -> None:
    # The parent never writes here, so the read ends when it does, even if it is killed.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _load(content: bytes, number: int) -> "Agent":
    from lemmata.agent.agent import Agent, use_gpu, use_threads

    use_threads(1)
    use_gpu(number)
    return Agent.from_bytes(content, "the task's weights")


def serve(connection: Connection, number: int) -> None:
    agent = None
    while True:
        message = json.loads(connection.recv_bytes())
        task = Task.from_json(message["task"])
        if message["weights_follow"]:
            agent = _load(connection.recv_bytes(), number)
        seconds_left = math.inf if message["seconds_left"] is None else message["seconds_left"]
        try:
            results = task.run(agent if task.weights else None, seconds_left)
        except Exception as error:  # reported with the task, so that the others go on
            results = task.failed(f"{type(error).__name__}: {error}")
        connection.send_bytes(json.dumps([result.to_json() for result in results]).encode())


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
    except (EOFError, ConnectionError):
        sys.exit(0)
