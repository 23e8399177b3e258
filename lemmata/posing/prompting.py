"""Asking the conjecturer for the lemma that a stuck subgoal needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lemmata._peano import Sampler
from lemmata.logic.theory import Theory
from lemmata.posing.sampling import finished, token_limit
from lemmata.prover.analysis import Analyser

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


class Prompt(NamedTuple):
    subgoal: str
    samples: int
    seed: int


# Gives what `lemmas_for` does for each prompt, in their order.
Ask = Callable[[Sequence[Prompt]], Iterator[list[str]]]


def lemmas_for(
    subgoal: str,
    theory: Theory,
    agent: Agent | None,
    analyser: Analyser,
    count: int,
    *,
    seed: int,
    max_tokens: int | None = None,
    precision: str | None = None,
) -> list[str]:
    """Those of `count` samples that pass the tester and do not follow at once, generalised."""
    limit = token_limit(theory, max_tokens)
    sampler = Sampler.for_subgoal(theory.engine, subgoal, count, limit, seed)
    samples = list(dict.fromkeys(finished(sampler, theory, agent, precision)))
    verdicts = zip(samples, analyser.triage(samples), strict=True)
    forms = analyser.generalisations([text for text, verdict in verdicts if verdict == "open"])
    return list(dict.fromkeys(filter(None, forms)))
