"""What Redis says of the workers."""

from dataclasses import dataclass, field
from typing import Self, cast

import msgspec
import redis

from lemmata.cluster.address import Address
from lemmata.cluster.broker import VERSION, WORKERS, Presence


@dataclass
class Census:
    # Processes of workers of this version.
    slots: int = 0
    leased: set[str] = field(default_factory=set)
    # The version of each worker that has another.
    strangers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def take(cls, client: redis.Redis) -> Self:
        census = cls()
        names = sorted(name.decode() for name in cast(set[bytes], client.smembers(WORKERS)))
        records = client.mget([f"{WORKERS}:{name}" for name in names]) if names else []
        for name, record in zip(names, cast(list[bytes | None], records), strict=True):
            try:
                presence = msgspec.json.decode(record or b"", type=Presence)
            except msgspec.DecodeError:
                client.srem(WORKERS, name)
                continue
            if presence.version == VERSION:
                census.slots += presence.slots
                census.leased.update(presence.attempts)
            else:
                census.strangers[name] = presence.version
        return census

    def complaint(self, address: Address) -> str | None:
        parts = []
        if self.strangers:
            name, version = next(iter(self.strangers.items()))
            others = f" and {len(self.strangers) - 1} more" if len(self.strangers) > 1 else ""
            parts.append(
                f"the worker {name}{others} cannot be used: it runs the incompatible version "
                f"{version} of Lemmata. Restart it with {VERSION}"
            )
        if not self.slots:
            parts.append(
                f"no worker is connected to Redis at {address.shown}. Waiting for one; start it "
                "with `lemmata worker`, or `celery -A worker.app worker`, and the same REDIS"
            )
        return "; ".join(parts) or None
