"""The one task function, which local processes and Celery workers share."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from lemmata._peano import InputError
from lemmata.cluster.sampling import PromptTask, SampleTask
from lemmata.cluster.solving import SolveTask
from lemmata.cluster.survey import SurveyTask
from lemmata.cluster.task import Receipt, Reply, Task

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

_TaggedTask = PromptTask | SampleTask | SolveTask | SurveyTask
_log = logging.getLogger(__name__)


class _Kind(msgspec.Struct):
    """A search's task names no kind, since journals know it by the hash of its message."""

    type: str | None = None


def _decode(message: bytes) -> Task | _TaggedTask:
    if msgspec.json.decode(message, type=_Kind).type is None:
        return msgspec.json.decode(message, type=Task)
    tagged: _TaggedTask = msgspec.json.decode(message, type=_TaggedTask)
    return tagged


class Executor:
    """Keeps the agents that it used last, so that it loads each checkpoint once."""

    def __init__(self, kept_agents: int, gpu: int = 0) -> None:
        self._kept_agents, self._gpu = kept_agents, gpu
        self._agents: dict[str, Agent] = {}
        # Whether the process should be replaced. After a CUDA error, every later call fails.
        self.is_spoilt = False

    def execute(
        self, message: bytes, fetch: Callable[[str], bytes | None], seconds_left: float = math.inf
    ) -> bytes:
        """Takes a task to its reply, both as JSON. `fetch` gives the weights with a digest."""
        began, reply = time.monotonic(), Receipt(lacks_weights=True)
        try:
            task = _decode(message)
            agent = None if task.weights is None else self._agent(task.weights, fetch)
            if task.weights is None or agent is not None:
                left = began + seconds_left - time.monotonic()
                reply = Reply(task.run(agent, left)) if isinstance(task, Task) else task.run(agent)
        except Exception as error:  # reported with the task, so that the worker goes on
            reply = Receipt(failure=f"{type(error).__name__}: {error}")
            self.is_spoilt |= not isinstance(error, InputError)
        return msgspec.json.encode(msgspec.structs.replace(reply, seconds=time.monotonic() - began))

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
