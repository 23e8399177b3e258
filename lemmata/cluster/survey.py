"""Asking the workers what hardware they have.

It is a task, so that only a worker's pool processes import torch and touch its GPU.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, cast

import msgspec

from lemmata._peano import InputError
from lemmata.cluster.courier import Courier, GivenUp, Order, Overdue
from lemmata.cluster.task import Receipt, read_reply

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

Precision = Literal["fp32", "bf16"]


class Hardware(Receipt, frozen=True):
    gpus: int = 0
    precision: Precision = "fp32"


class SurveyTask(msgspec.Struct, frozen=True, tag="survey"):
    weights: None = None

    def time_limit(self) -> float:
        return math.inf

    def run(self, _agent: Agent | None = None) -> Hardware:
        from lemmata.agent.devices import best_precision, count_gpus

        return Hardware(count_gpus(), cast(Precision, best_precision()))


def survey(courier: Courier, deadline: float) -> list[Hardware]:
    """Of the workers that are connected, or if none is of the first that comes.

    Those that join meanwhile are asked too, since the workers of one launch come one by one.
    """
    answers = [] if courier.workers else [*_ask(courier, [None], deadline)]
    asked: set[str] = set()
    while new := [each for each in courier.workers if each not in asked]:
        asked.update(new)
        answers += _ask(courier, new, deadline)
    return answers


def _ask(courier: Courier, workers: Sequence[str | None], deadline: float) -> Iterator[Hardware]:
    orders = [Order(SurveyTask(), None, deadline, is_urgent=True, worker=each) for each in workers]
    for future in [courier.submit(order, _read) for order in orders]:
        with contextlib.suppress(GivenUp, Overdue, InputError):
            yield future.result()


def _read(reply: bytes) -> Hardware:
    return read_reply(reply, Hardware)
