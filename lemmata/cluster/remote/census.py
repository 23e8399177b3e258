"""What Redis says of the workers."""

from dataclasses import dataclass, field
from typing import Self, cast

import msgspec
import redis

from lemmata.cluster.remote.address import Address
from lemmata.cluster.remote.broker import VERSION, WORKERS, Presence, dismissal_key, presence_key


@dataclass
class Census:
    # The processes of each worker of this version that is not dismissed.
    workers: dict[str, int] = field(default_factory=dict)
    dismissed: set[str] = field(default_factory=set)
    leased: set[str] = field(default_factory=set)
    # The version of each worker that has another.
    strangers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def take(cls, client: redis.Redis) -> Self:
        census = cls()
        names = sorted(name.decode() for name in cast(set[bytes], client.smembers(WORKERS)))
        if not names:
            return census
        pipeline = client.pipeline(transaction=False)
        pipeline.mget(map(presence_key, names))
        pipeline.mget(map(dismissal_key, names))
        pipeline.pubsub_numsub(*map(presence_key, names))
        records, dismissals, listeners = pipeline.execute()
        hung_up = {channel.decode() for channel, count in listeners if not count}
        for name, record, dismissal in zip(names, records, dismissals, strict=True):
            try:
                presence = msgspec.json.decode(record or b"", type=Presence)
            except msgspec.DecodeError:
                client.srem(WORKERS, name)
                continue
            if not (presence.listens and presence_key(name) in hung_up):
                census._add(name, presence, is_dismissed=dismissal is not None)
        return census

    def _add(self, name: str, presence: Presence, is_dismissed: bool) -> None:
        if presence.version != VERSION:
            self.strangers[name] = presence.version
            return
        self.leased.update(presence.attempts)
        if is_dismissed:
            self.dismissed.add(name)
        else:
            self.workers[name] = presence.slots

    def has(self, worker: str) -> bool:
        return worker in self.workers or worker in self.dismissed

    def complaint(self, address: Address) -> str | None:
        parts = []
        if self.strangers:
            name, version = next(iter(self.strangers.items()))
            others = f" and {len(self.strangers) - 1} more" if len(self.strangers) > 1 else ""
            parts.append(
                f"the worker {name}{others} cannot be used: it runs the incompatible version "
                f"{version} of Lemmata. Restart it with {VERSION}"
            )
        if self.dismissed and not self.workers:
            parts.append(
                f"the only workers left kept failing: {', '.join(sorted(self.dismissed))}. "
                "Waiting until they may try again; their logs say what failed"
            )
        elif not self.workers:
            parts.append(
                f"no worker is connected to Redis at {address.shown}. Waiting for one; start it "
                "with `lemmata worker`, or `celery -A worker.app worker`, and the same REDIS"
            )
        return "; ".join(parts) or None
