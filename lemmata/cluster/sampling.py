"""Sampling and testing conjectures as a task for a worker, and the reading of what comes back."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import msgspec

from lemmata._peano import InputError
from lemmata.cluster.task import MALFORMED, Receipt
from lemmata.logic.theory import Theory, TheoryRecord
from lemmata.posing.sampling import Drawn, sample_batch
from lemmata.prover.analysis import Analyser, Triage
from lemmata.prover.settings import Tuning

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


class SampleReply(Receipt, frozen=True):
    samples: list[str]
    # Of the distinct samples, in their order.
    verdicts: list[Triage]


class SampleTask(msgspec.Struct, frozen=True, tag="sample"):
    theory: TheoryRecord
    seed: int
    max_tokens: int | None
    precision: str
    tuning: Tuning
    weights: str | None

    def time_limit(self) -> float:
        return math.inf

    def run(self, agent: Agent | None) -> SampleReply:
        theory = Theory.from_record(self.theory)
        samples = sample_batch(theory, agent, self.seed, self.max_tokens, self.precision)
        verdicts = Analyser(theory, self.tuning).triage(list(dict.fromkeys(samples)))
        return SampleReply(samples, verdicts)


def read_samples(theory: Theory, reply: bytes) -> Drawn:
    """Raises `InputError` unless they are statements.

    The verdicts are taken on trust, since they only decide what is worth a search.
    """
    try:
        sent = msgspec.json.decode(reply, type=SampleReply)
    except MALFORMED as error:
        raise InputError(f"the worker's answer is malformed: {error}") from error
    texts = list(dict.fromkeys(sent.samples))
    statements = theory.statements(texts)
    if [each.text for each in statements] != texts or len(sent.verdicts) != len(texts):
        raise InputError("the worker's samples are not in canonical form, or not all tested")
    return Drawn(sent.samples, statements, dict(zip(texts, sent.verdicts, strict=True)))
