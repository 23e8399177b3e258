"""A user's plug-ins, wrapped so that what they raise names them."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from lemmata.logic.statement import Statement
from lemmata.loop.blame import blaming
from lemmata.posing.protocols import DEFAULT_SHARE, Context, Source

T = TypeVar("T")


def blamed(key: str, plugin: Callable[[Any], T]) -> Callable[[Any], T]:
    def call(argument: Any) -> T:
        with blaming(key):
            return plugin(argument)

    return call


class BlamedSource:
    def __init__(self, key: str, source: Source) -> None:
        self._key, self._source = key, source

    @property
    def share(self) -> float:
        return getattr(self._source, "share", DEFAULT_SHARE)

    def propose(self, context: Context, count: int) -> Iterator[str | Statement]:
        with blaming(self._key):
            proposals = self._source.propose(context, count)
            yield from [proposals] if isinstance(proposals, str | Statement) else proposals
