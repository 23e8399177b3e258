"""What the teacher and its workers keep in Redis."""

from dataclasses import dataclass
from importlib.metadata import version

import msgspec
import redis

# Raise this with any change to the messages, or to what a task's result is.
_PROTOCOL = 6
VERSION = f"{version('lemmata')}+{_PROTOCOL}"
# Each version has its own queue, so a worker never takes a task that it would misread.
QUEUE = f"lemmata-{VERSION}"
TASK_NAME = "lemmata.task"

# The names of the workers.
WORKERS = "lemmata:workers"
LEASE_SECONDS = 6
# All keys of a run end this long after its teacher last renewed them.
EXPIRY_SECONDS = 3600
# Among a run's answers, this stands in place of a name before the news that an attempt has begun.
BEGAN = b"began"


class Presence(msgspec.Struct):
    """A worker's lease on the attempts that it holds. Later versions may only add fields."""

    version: str
    slots: int = 0
    attempts: list[str] = []
    # It is subscribed to the channel that is named like this record, for as long as it lives.
    listens: bool = False


def presence_key(worker: str) -> str:
    return f"{WORKERS}:{worker}"


def dismissal_key(worker: str) -> str:
    """While it exists, the worker takes nothing from the shared queue."""
    return f"lemmata:dismissed:{worker}"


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
