"""The Celery app and its one task. Celery only carries the word that an attempt exists."""

import functools
import hashlib
import logging
import math
import os
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import msgspec
import redis

from lemmata.cluster.execution import Executor
from lemmata.cluster.remote.address import Address
from lemmata.cluster.remote.broker import BEGAN, QUEUE, TASK_NAME, Keys, append
from lemmata.cluster.remote.lease import Lease, is_pool_process, worker_name
from lemmata.cluster.remote.redis_app import RedisApp
from lemmata.cluster.task import Receipt
from lemmata.cluster.transport import Began

# Runs that share a worker take turns, and each has its own weights.
_KEPT_AGENTS = 8
# After this the teacher has long sent the task again.
_PATIENCE_SECONDS = 120
_log = logging.getLogger(__name__)
T = TypeVar("T")

app = RedisApp("lemmata")
app.conf.update(
    accept_content=["json"],
    task_serializer="json",
    task_default_queue=QUEUE,
    task_ignore_result=True,
    # The teacher sends again what is lost. Celery's own retries would repeat a crash for ever.
    task_acks_late=False,
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    broker_transport_options={"socket_timeout": 10, "socket_connect_timeout": 4},
    worker_disable_prefetch=True,
    worker_enable_remote_control=False,
    worker_lost_wait=1,
    # Neither torch's threads nor CUDA survive a fork.
    worker_pool_start_method="spawn",
    worker_proc_alive_timeout=300,
    # Spawned children find the task by this.
    imports=[__name__],
)
cast(Any, app.steps)["worker"].add(Lease)
_executor = Executor(_KEPT_AGENTS)


@app.task(name=TASK_NAME)
def run_attempt(run: str, attempt: str, deadline: float | None) -> None:
    """`deadline` is on Redis's clock, which is the one that all machines share."""
    keys = Keys(run)

    def claim() -> list[Any]:
        pipeline = _client().pipeline()
        pipeline.get(keys.task(attempt))
        pipeline.delete(keys.task(attempt))
        pipeline.time()
        return pipeline.execute()

    def fetch(digest: str) -> bytes | None:
        return _persistently(lambda: _read_weights(keys.weights(digest), digest))

    def tell(subject: bytes, news: bytes) -> None:
        _persistently(lambda: append(_client(), keys.answers, subject + b" " + news))

    message, _, (seconds, microseconds) = _persistently(claim)
    if message is None:
        return
    now = seconds + microseconds / 1e6
    tell(BEGAN, msgspec.json.encode(Began(attempt, worker_name(), now)))
    _log.info("began attempt %s", attempt)
    reply = _executor.execute(message, fetch, math.inf if deadline is None else deadline - now)
    tell(attempt.encode(), reply)
    if _executor.is_spoilt and is_pool_process():
        _log.error("this process ends, and another takes its place: %s", Receipt.of(reply).failure)
        os._exit(1)


@functools.cache
def _client() -> redis.Redis:
    return Address.from_environment().connect()


def _read_weights(key: str, digest: str) -> bytes | None:
    chunks = (_client().lindex(key, index) for index in range(_client().llen(key)))
    content = b"".join(cast(bytes | None, chunk) or b"" for chunk in chunks)
    return content if hashlib.sha256(content).hexdigest() == digest else None


def _persistently(action: Callable[[], T]) -> T:
    end = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return action()
        except redis.RedisError:
            if time.monotonic() > end:
                raise
            time.sleep(0.5)
