"""A Celery worker's lease. Its parent process renews it, since a child may be in native code."""

import contextlib
import os
import threading
import time
from typing import Any

import msgspec
import psutil
import redis
from celery import bootsteps
from celery.worker import state

from lemmata.cluster.address import Address
from lemmata.cluster.broker import LEASE_SECONDS, VERSION, WORKERS, Presence

_RENEWAL_SECONDS = 1.0


class Lease(bootsteps.StartStopStep):
    def start(self, parent: Any) -> None:
        name = f"{parent.hostname}/{os.getpid()}"
        threading.Thread(target=self._renew, args=(name, parent), daemon=True).start()

    def stop(self, parent: Any) -> None:
        """The lease must outlast a warm shutdown's last tasks, so it ends with the process."""

    def _renew(self, name: str, worker: Any) -> None:
        client = Address.from_environment().connect()
        while True:
            # The main thread may change the set while it is read; the next round will do.
            with contextlib.suppress(redis.RedisError, RuntimeError):
                held = [request.id for request in state.reserved_requests if _runs(request)]
                presence = msgspec.json.encode(Presence(VERSION, worker.concurrency, held))
                pipeline = client.pipeline()
                pipeline.set(f"{WORKERS}:{name}", presence, ex=LEASE_SECONDS)
                pipeline.sadd(WORKERS, name)
                pipeline.expire(WORKERS, LEASE_SECONDS)
                pipeline.execute()
            time.sleep(_RENEWAL_SECONDS)


def _runs(request: Any) -> bool:
    """False if its process is dead or frozen, which Celery notices late or never."""
    if request.worker_pid is None:
        return True
    try:
        status = psutil.Process(request.worker_pid).status()
    except psutil.NoSuchProcess:
        return False
    return status not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)
