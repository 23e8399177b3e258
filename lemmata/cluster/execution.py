"""The one task function, which local processes and Celery workers share."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from lemmata.cluster.solving import SOLVE, SolveReply, SolveTask
from lemmata.cluster.task import Reply, Task

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

_log = logging.getLogger(__name__)


class _Kind(msgspec.Struct):
    """A search's task names no kind, since journals know it by the hash of its message."""

    type: str = "search"


def _decode(message: bytes) -> Task | SolveTask:
    if msgspec.json.decode(message, type=_Kind).type == SOLVE:
        return msgspec.json.decode(message, type=SolveTask)
    return msgspec.json.decode(message, type=Task)


class Executor:
    """Keeps the agents that it used last, so that it loads each checkpoint once."""

    def __init__(self, kept_agents: int, gpu: int = 0) -> None:
        self._kept_agents, self._gpu = kept_agents, gpu
        self._agents: dict[str, Agent] = {}

    def execute(
        self, message: bytes, fetch: Callable[[str], bytes | None], seconds_left: float = math.inf
    ) -> bytes:
        """Takes a task to its reply, both as JSON. `fetch` gives the weights with a digest."""
        deadline = time.monotonic() + seconds_left
        reply: Reply | SolveReply
        try:
            task, agent = _decode(message), None
            if task.weights is not None and (agent := self._agent(task.weights, fetch)) is None:
                reply = Reply(lacks_weights=True)
            elif isinstance(task, SolveTask):
                reply = task.run(agent)
            else:
                reply = Reply(task.run(agent, deadline - time.monotonic()))
        except Exception as error:  # reported with the task, so that the worker goes on
            reply = Reply(failure=f"{type(error).__name__}: {error}")
        return msgspec.json.encode(reply)

    def _agent(self, digest: str, fetch: Callable[[str], bytes | None]) -> Agent | None:
        agent = self._agents.pop(digest, None)
        if agent is None:
            if (content := fetch(digest)) is None:
                return None
            from lemmata.agent.agent import Agent
            from lemmata.agent.devices import use_gpu, use_threads

            use_threads(1)
            use_gpu(self._gpu)
            while len(self._agents) >= self._kept_agents:
                del self._agents[next(iter(self._agents))]
            agent = Agent.from_bytes(content, "the task's weights")
            _log.info("loaded weights %s", digest[:12])
        self._agents[digest] = agent
        return agent
