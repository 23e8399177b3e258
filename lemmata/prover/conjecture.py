"""Sampling conjectures under the grammar's mask."""

from __future__ import annotations

import random
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from lemmata._peano import Sampler
from lemmata.logic.theory import Theory

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

DEFAULT_MAX_TOKENS = 48
_BATCH = 256
# New statements have run short when this many batches in a row bring none.
_FRUITLESS_BATCHES = 4
# Or when no more than one sample in this many is new.
_SAMPLES_PER_CONJECTURE = 100


def sample(
    theory: Theory,
    agent: Agent | None,
    count: int,
    *,
    seed: int,
    label: int = 0,
    max_tokens: int = DEFAULT_MAX_TOKENS,
    precision: str = "fp32",
) -> list[str]:
    """`count` closed, well-typed propositions in canonical form, which may repeat.

    `label` is the place of the wanted difficulty among the agent's labels; the first is hardest.
    """
    scorer = None
    if agent is not None:
        agent.require_theory(theory)
        scorer = agent.choice_scorer(precision)
    sampler = Sampler(theory.calculus, count, max_tokens, label, seed)
    while not sampler.is_done():
        sampler.advance(None if scorer is None else scorer(*sampler.pending()))
    return sampler.statements()


def new_conjectures(
    theory: Theory,
    agent: Agent | None,
    count: int,
    *,
    seed: int,
    known: Container[str] = (),
    max_tokens: int = DEFAULT_MAX_TOKENS,
    precision: str = "fp32",
) -> Iterator[str]:
    """Distinct hard conjectures that are not `known`: `count` of them, unless they run short."""
    seeds = random.Random(seed)
    posed: set[str] = set()
    sampled = fruitless = 0
    while fruitless < _FRUITLESS_BATCHES and sampled < _SAMPLES_PER_CONJECTURE * count + _BATCH:
        batch_seed, fruitless, sampled = seeds.getrandbits(63), fruitless + 1, sampled + _BATCH
        for statement in sample(
            theory, agent, _BATCH, seed=batch_seed, max_tokens=max_tokens, precision=precision
        ):
            if len(posed) == count:
                return
            if statement not in known and statement not in posed:
                posed.add(statement)
                fruitless = 0
                yield statement
