"""Asking the workers what hardware they have.

It is a task, so that only a worker's pool processes import torch and touch its GPU.
"""

from __future__ import annotations

import contextlib
import math
from typing import TYPE_CHECKING, Literal, cast

import msgspec

from lemmata.cluster.courier import Courier, GivenUp, Order, Overdue
from lemmata.cluster.task import MALFORMED, Receipt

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
    """Of the workers that are connected; or if none is, of the first that comes."""
    workers: list[str | None] = [*courier.workers] or [None]
    orders = [Order(SurveyTask(), None, deadline, is_urgent=True, worker=each) for each in workers]
    answers = []
    for future in [courier.submit(order, _read) for order in orders]:
        with contextlib.suppress(GivenUp, Overdue, *MALFORMED):
            answers.append(future.result())
    return answers


def _read(reply: bytes) -> Hardware:
    return msgspec.json.decode(reply, type=Hardware)
