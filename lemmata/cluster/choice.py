"""Whether tasks go to Celery workers, as the environment says."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from lemmata._peano import InputError

if TYPE_CHECKING:
    from lemmata.cluster.transport import Transport


def is_distributed() -> bool:
    written = os.environ.get("DISTRIBUTED", "").strip().lower()
    if written not in ("1", "true", "yes", "", "0", "false", "no"):
        raise InputError(f"DISTRIBUTED must be 1, true, yes, 0, false or no, not `{written}`")
    return written in ("1", "true", "yes")


def require_redis() -> None:
    from lemmata.cluster.remote.address import Address

    Address.from_environment().require_reachable()


def connect(warn: Callable[[str], None]) -> Transport:
    require_redis()
    from lemmata.cluster.remote.address import Address
    from lemmata.cluster.remote.transport import RedisTransport

    return RedisTransport(Address.from_environment(), warn)
