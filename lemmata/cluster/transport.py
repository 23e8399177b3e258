"""What the courier asks of a means of reaching workers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from lemmata.cluster.task import Weights

# How long a worker that keeps failing gets no tasks.
DISMISSAL_SECONDS = 600


class Message(Protocol):
    """A task of any kind. It is sent as JSON."""

    def time_limit(self) -> float:
        """The seconds after which it stops by itself."""


class Attempt(NamedTuple):
    """One sending of a task."""

    name: str
    task: Message
    weights: Weights | None
    # On the monotonic clock.
    deadline: float
    # It goes before those that are not.
    is_urgent: bool
    # Only this worker may take it.
    worker: str | None


class Began(NamedTuple):
    attempt: str
    worker: str
    # On the monotonic clock.
    moment: float


class Answered(NamedTuple):
    attempt: str
    reply: bytes


class Lost(NamedTuple):
    """An attempt from which no answer is expected, though a late one may still come."""

    attempt: str
    reason: str
    # A worker began it and nothing else went wrong, so the task or that worker is the cause.
    is_suspect: bool


Event = Began | Answered | Lost


class Transport(Protocol):
    def workers(self) -> Mapping[str, int]:
        """How many processes each worker in use has, by its name."""

    def make_room(self, wanted: int, is_urgent: bool) -> int:
        """How many of `wanted` more attempts it can take now."""

    def send(self, attempts: Sequence[Attempt]) -> None:
        """One that cannot be sent comes back lost."""

    def poll(self) -> list[Event]:
        """Waits briefly for news."""

    def withdraw(self, attempts: Sequence[str]) -> list[str]:
        """Takes back those that no worker has begun, and names them."""

    def abandon(self, attempt: str) -> None:
        """Stops waiting for one that has begun."""

    def dismiss(self, worker: str) -> None:
        """Leaves it out for `DISMISSAL_SECONDS`."""

    def close(self) -> None: ...
