"""A Celery worker's lease. Its parent process renews it, since a child may be in native code."""

import logging
import os
import threading
import time
from typing import Any

import msgspec
import psutil
import redis
from celery import bootsteps
from celery.worker import state

from lemmata.cluster.remote.address import Address
from lemmata.cluster.remote.broker import (
    LEASE_SECONDS,
    QUEUE,
    VERSION,
    WORKERS,
    Presence,
    dismissal_key,
    presence_key,
)
from lemmata.cluster.remote.queues import queue_for

# The processes of a worker's pool find its name in their environment.
_NAME = "LEMMATA_WORKER"
_RENEWAL_SECONDS = 0.5
_log = logging.getLogger(__name__)


def worker_name() -> str:
    return os.environ[_NAME]


def is_pool_process() -> bool:
    """False under `--pool solo` or `threads`, where the worker runs its tasks itself."""
    return not worker_name().endswith(f"/{os.getpid()}")


class Lease(bootsteps.StartStopStep):
    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent, **options)
        self._worker, self._name = parent, f"{parent.hostname}/{os.getpid()}"
        self._is_dismissed = False
        os.environ[_NAME] = self._name
        parent.app.amqp.queues.select_add(queue_for(self._name))

    def start(self, parent: Any) -> None:
        threading.Thread(target=self._keep, daemon=True).start()

    def stop(self, parent: Any) -> None:
        """The lease must outlast a warm shutdown's last tasks, so it ends with the process."""

    def _keep(self) -> None:
        """Redis ends a subscription as soon as its process ends, which is sooner than a lease."""
        client = Address.from_environment().connect()
        while True:
            try:
                with client.pubsub() as line:
                    line.subscribe(presence_key(self._name))
                    while line.get_message(timeout=LEASE_SECONDS):
                        self._renew(client)
                        time.sleep(_RENEWAL_SECONDS)
                        line.ping()
            except redis.ResponseError as refusal:
                _log.error("teachers cannot see this worker, since Redis says: %s", refusal)
                time.sleep(LEASE_SECONDS)
            except redis.RedisError:
                time.sleep(_RENEWAL_SECONDS)

    def _renew(self, client: redis.Redis) -> None:
        try:
            held = [request.id for request in list(state.reserved_requests) if _runs(request)]
        except RuntimeError:
            # The main thread has changed the set while it was read. The next round will do.
            return
        presence = Presence(VERSION, self._worker.concurrency, held, listens=True)
        pipeline = client.pipeline()
        pipeline.set(presence_key(self._name), msgspec.json.encode(presence), ex=LEASE_SECONDS)
        pipeline.sadd(WORKERS, self._name)
        pipeline.expire(WORKERS, LEASE_SECONDS)
        pipeline.exists(dismissal_key(self._name))
        self._obey(is_dismissed=bool(pipeline.execute()[-1]))

    def _obey(self, is_dismissed: bool) -> None:
        consumer = self._worker.consumer
        if is_dismissed and not self._is_dismissed:
            _log.error("taking no tasks for a while: other workers could do those that failed here")
            consumer.call_soon(consumer.cancel_task_queue, QUEUE)
        elif self._is_dismissed and not is_dismissed:
            consumer.call_soon(consumer.add_task_queue, QUEUE)
        self._is_dismissed = is_dismissed


def _runs(request: Any) -> bool:
    """False if its process is dead or frozen, which Celery notices late or never."""
    if request.worker_pid is None:
        return True
    try:
        status = psutil.Process(request.worker_pid).status()
    except psutil.NoSuchProcess:
        return False
    return status not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)
