"""Sampling and testing conjectures as tasks for a worker, and the reading of what comes back."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import msgspec

from lemmata._peano import InputError
from lemmata.cluster.task import Receipt, read_reply
from lemmata.logic.theory import NumberedLemma, Theory, TheoryRecord
from lemmata.posing.prompting import lemmas_for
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


class PromptReply(Receipt, frozen=True):
    lemmas: list[str]


class PromptTask(msgspec.Struct, frozen=True, tag="prompt"):
    """Samples as `batch` would, but prompted with a stuck subgoal."""

    batch: SampleTask
    # Those on offer. A sample that follows from them at once is dropped.
    lemmas: list[NumberedLemma]
    subgoal: str
    samples: int

    @property
    def weights(self) -> str | None:
        return self.batch.weights

    def time_limit(self) -> float:
        return math.inf

    def run(self, agent: Agent | None) -> PromptReply:
        batch, theory = self.batch, Theory.from_record(self.batch.theory)
        found = lemmas_for(
            self.subgoal,
            theory,
            agent,
            Analyser(theory.with_lemmas(self.lemmas), batch.tuning),
            self.samples,
            seed=batch.seed,
            max_tokens=batch.max_tokens,
            precision=batch.precision,
        )
        return PromptReply(found)


def read_lemmas(reply: bytes) -> list[str]:
    """They are only proposals, which the poser reads and tests as it does any source's."""
    return read_reply(reply, PromptReply).lemmas


def read_samples(theory: Theory, reply: bytes) -> Drawn:
    """Raises `InputError` unless they are statements.

    The verdicts are taken on trust, since they only decide what is worth a search.
    """
    sent = read_reply(reply, SampleReply)
    texts = list(dict.fromkeys(sent.samples))
    statements = theory.statements(texts)
    if [each.text for each in statements] != texts or len(sent.verdicts) != len(texts):
        raise InputError("the worker's samples are not in canonical form, or not all tested")
    return Drawn(sent.samples, statements, dict(zip(texts, sent.verdicts, strict=True)))
