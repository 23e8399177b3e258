"""Sampling conjectures under the grammar's mask."""

from __future__ import annotations

import itertools
import random
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from lemmata._peano import Sampler
from lemmata.logic.theory import Theory

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

# For a theory with axioms of the usual size.
USUAL_MAX_TOKENS = 48
MAX_TOKENS = 1000
_BATCH = 512
# New statements have run short when this many samples in a row bring none.
_FRUITLESS_SAMPLES = 1024
# Or when no more than one sample in this many is of use.
SAMPLES_PER_CONJECTURE = 30


def token_limit(theory: Theory, wanted: int | None) -> int:
    """By default it follows the size of the axioms."""
    return wanted or min(theory.engine.scaled(USUAL_MAX_TOKENS), MAX_TOKENS)


def sample(
    theory: Theory,
    agent: Agent | None,
    count: int,
    *,
    seed: int,
    label: int = 0,
    max_tokens: int | None = None,
    precision: str | None = None,
) -> list[str]:
    """`count` closed, well-typed propositions in canonical form, which may repeat.

    `label` is the place of the wanted difficulty among the agent's labels; the first is hardest.
    """
    scorer = None
    if agent is not None:
        agent.require_theory(theory)
        scorer = agent.choice_scorer(precision)
    sampler = Sampler(theory.engine, count, token_limit(theory, max_tokens), label, seed)
    while not sampler.is_done():
        sampler.advance(None if scorer is None else scorer(*sampler.pending()))
    return sampler.statements()


class Samples(NamedTuple):
    samples: list[str]
    # Those that are neither known nor repeated.
    new: list[str]


def sample_batches(
    theory: Theory,
    agent: Agent | None,
    *,
    seed: int,
    limit: int,
    known: Container[str] = (),
    max_tokens: int | None = None,
    precision: str | None = None,
) -> Iterator[Samples]:
    """Hard conjectures, until there are `limit` samples or new ones run short."""
    seeds, seen = random.Random(seed), set[str]()
    sampled, fruitless, size = 0, 0, _BATCH
    while fruitless < _FRUITLESS_SAMPLES and sampled < limit:
        batch_seed = seeds.getrandbits(63)
        try:
            samples = sample(
                theory, agent, size, seed=batch_seed, max_tokens=max_tokens, precision=precision
            )
        except MemoryError:
            if not (size := size // 2):
                raise
            continue
        new = [each for each in dict.fromkeys(samples) if each not in known and each not in seen]
        seen.update(new)
        sampled, fruitless = sampled + size, 0 if new else fruitless + size
        yield Samples(samples, new)


def new_conjectures(
    theory: Theory,
    agent: Agent | None,
    count: int,
    *,
    seed: int,
    max_tokens: int | None = None,
) -> Iterator[str]:
    """Distinct hard conjectures: `count` of them, unless they run short."""
    batches = sample_batches(
        theory, agent, seed=seed, limit=SAMPLES_PER_CONJECTURE * count, max_tokens=max_tokens
    )
    return itertools.islice((statement for batch in batches for statement in batch.new), count)
