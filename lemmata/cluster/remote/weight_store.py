"""The weights that a teacher keeps in Redis for its workers."""

from collections.abc import Container

import redis

from lemmata.cluster.remote.broker import Keys, append
from lemmata.cluster.task import Weights

_CHUNK_BYTES = 4 << 20
# With a lag, older weights search while the newest pose and are evaluated.
_KEPT = 2


class WeightStore:
    def __init__(self, client: redis.Redis, keys: Keys) -> None:
        self._client, self._keys = client, keys
        # By digest, those that were used last at the end.
        self._held: dict[str, Weights] = {}

    def keys(self) -> list[str]:
        return [*map(self._keys.weights, self._held)]

    def offer(self, weights: Weights) -> None:
        if self._held.pop(weights.digest, None) is None:
            self._publish(weights)
        self._held[weights.digest] = weights

    def tidy(self, needed: Container[str]) -> None:
        """Drops the old ones whose digests are not `needed`, and replaces what Redis has lost."""
        for digest in list(self._held)[:-_KEPT]:
            if digest not in needed:
                self._client.delete(self._keys.weights(digest))
                del self._held[digest]
        for digest, weights in self._held.items():
            if not self._client.exists(self._keys.weights(digest)):
                self._publish(weights)

    def _publish(self, weights: Weights) -> None:
        """The chunks gather under another name, so that workers see all of them or none."""
        key = self._keys.weights(weights.digest)
        partial = f"{key}:partial"
        self._client.delete(partial)
        for start in range(0, len(weights.content), _CHUNK_BYTES):
            append(self._client, partial, weights.content[start : start + _CHUNK_BYTES])
        self._client.rename(partial, key)
