"""What delivery asks of a means of reaching workers."""

from typing import NamedTuple, Protocol

from lemmata.cluster.task import Weights


class Message(Protocol):
    """A task of either kind. It is sent as JSON."""

    def time_limit(self) -> float:
        """The seconds after which it stops by itself."""


class Answered(NamedTuple):
    attempt: str
    reply: bytes


class Lost(NamedTuple):
    """An attempt from which no answer is expected, though a late one may still come."""

    attempt: str
    reason: str
    # A worker began it and nothing else went wrong, so the task itself may be the cause.
    is_suspect: bool


class Transport(Protocol):
    def make_room(self, wanted: int) -> int:
        """How many of `wanted` more attempts it can take now."""

    def send(self, attempt: str, task: Message, weights: Weights | None, deadline: float) -> None:
        """`deadline` is on the monotonic clock. An attempt that cannot be sent comes back lost."""

    def poll(self) -> list[Answered | Lost]:
        """Waits briefly for news."""

    def withdraw_unstarted(self) -> list[str]:
        """Takes back the attempts that no worker has begun, and names them."""

    def withdraw_all(self) -> None: ...

    def close(self) -> None: ...
