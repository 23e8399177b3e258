"""What the teacher and its workers keep in Redis."""

from dataclasses import dataclass
from importlib.metadata import version

import msgspec
import redis

# Raise this with any change to the messages, or to what a task's result is.
_PROTOCOL = 4
VERSION = f"{version('lemmata')}+{_PROTOCOL}"
# Each version has its own queue, so a worker never takes a task that it would misread.
QUEUE = f"lemmata-{VERSION}"
TASK_NAME = "lemmata.search"

# The names of the workers, each of which has a key under this one.
WORKERS = "lemmata:workers"
LEASE_SECONDS = 6
# All keys of a run end this long after its teacher last renewed them.
EXPIRY_SECONDS = 3600


class Presence(msgspec.Struct):
    """A worker's lease on the attempts that it holds. Later versions may only add fields."""

    version: str
    slots: int = 0
    attempts: list[str] = []


@dataclass(frozen=True)
class Keys:
    """The keys of one teacher."""

    run: str

    @property
    def alive(self) -> str:
        """Its absence tells the teacher that Redis has lost its data."""
        return f"lemmata:{self.run}:alive"

    @property
    def answers(self) -> str:
        """A list of attempts' names, each followed by a space and its reply."""
        return f"lemmata:{self.run}:answers"

    def task(self, attempt: str) -> str:
        """The worker that begins an attempt deletes this. The teacher does so to take it back."""
        return f"lemmata:{self.run}:task:{attempt}"

    def weights(self, digest: str) -> str:
        """A list of chunks."""
        return f"lemmata:{self.run}:weights:{digest}"


def append(client: redis.Redis, key: str, item: bytes) -> None:
    """Adds to a list, which at no moment lacks an expiry."""
    pipeline = client.pipeline()
    pipeline.rpush(key, item)
    pipeline.expire(key, EXPIRY_SECONDS)
    pipeline.execute()
