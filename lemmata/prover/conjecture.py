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
# New statements have run short when this many samples in a row bring none.
_FRUITLESS_SAMPLES = 1024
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
    sampled, fruitless, size = 0, 0, _BATCH
    while fruitless < _FRUITLESS_SAMPLES and sampled < _SAMPLES_PER_CONJECTURE * count + _BATCH:
        batch_seed = seeds.getrandbits(63)
        try:
            batch = sample(
                theory, agent, size, seed=batch_seed, max_tokens=max_tokens, precision=precision
            )
        except MemoryError:
            if not (size := size // 2):
                raise
            continue
        fruitless, sampled = fruitless + size, sampled + size
        for statement in batch:
            if len(posed) == count:
                return
            if statement not in known and statement not in posed:
                posed.add(statement)
                fruitless = 0
                yield statement
