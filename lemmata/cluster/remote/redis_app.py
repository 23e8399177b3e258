"""A Celery app whose queue is in the Redis that REDIS names, and nowhere else."""

from typing import Any

from celery import Celery
from kombu import Connection

from lemmata.cluster.remote.address import Address


class RedisApp(Celery):
    """Celery lets CELERY_BROKER_URL and CELERY_RESULT_BACKEND overrule any setting. They may be
    exported for another program, and would part the queue from the tasks that it announces."""

    backend_cls = "disabled"

    def connection_for_write(self, url: str | None = None, **kwargs: Any) -> Connection:
        return super().connection_for_write(**kwargs | Address.from_environment().for_kombu())

    connection_for_read = connection_for_write
