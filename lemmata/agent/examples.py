"""What training takes and gives, which can be imported without torch."""

import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from lemmata._peano import Encoded


class Example(NamedTuple):
    """A state, which teaches its value and its target move if it has one; or a conjecture."""

    sequence: Encoded
    value: float | None = None
    # Its theory's place among those of its run.
    subject: int = 0


class _Stored(msgspec.Struct, array_like=True):
    sequence: bytes
    value: float | None
    # Format versions 1 and 2 had one theory.
    subject: int = 0


def pack(examples: Iterable[Example]) -> bytes:
    stored = [_Stored(each.sequence.to_bytes(), each.value, each.subject) for each in examples]
    return msgspec.msgpack.encode(stored)


def unpack(content: bytes) -> list[Example]:
    stored = msgspec.msgpack.decode(content, type=list[_Stored])
    return [Example(Encoded.from_bytes(it.sequence), it.value, it.subject) for it in stored]


class Losses(NamedTuple):
    """Mean cross-entropies: per move taken, per state, per choice. None where a batch had none."""

    policy: float | None
    value: float | None
    conjecture: float | None


def mean_losses(steps: Sequence[Losses]) -> Losses:
    columns = ([step[n] for step in steps] for n in range(len(Losses._fields)))
    present = ([loss for loss in column if loss is not None] for column in columns)
    return Losses(*(statistics.fmean(losses) if losses else None for losses in present))
