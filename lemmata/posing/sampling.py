"""Sampling conjectures under the grammar's mask."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Container, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lemmata._peano import Sampler
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Triage

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

# For a theory with axioms of the usual size.
USUAL_MAX_TOKENS = 48
MAX_TOKENS = 1000
BATCH = 512
# New statements have run short when this many batches in a row bring none.
_FRUITLESS_BATCHES = 2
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
    if agent is not None:
        agent.require_theory(theory)
    sampler = Sampler(theory.engine, count, token_limit(theory, max_tokens), label, seed)
    return finished(sampler, theory, agent, precision)


def finished(
    sampler: Sampler, theory: Theory, agent: Agent | None, precision: str | None
) -> list[str]:
    scorer = None if agent is None else agent.choice_scorer(precision, theory)
    while not sampler.is_done():
        sampler.advance(None if scorer is None else scorer(*sampler.pending()))
    return sampler.statements()


class Drawn(NamedTuple):
    """A batch of hard conjectures, tested."""

    samples: list[str]
    # The distinct ones among them, and by text what the tester says of each.
    statements: list[Statement]
    verdicts: dict[str, Triage]


# Gives a batch for each seed, in their order.
Draw = Callable[[Sequence[int]], Iterator[Drawn]]


def batch_seeds(seed: int, conjectures: int) -> list[int]:
    """Of as many batches as may be spent on finding so many conjectures."""
    seeds = random.Random(seed)
    count = math.ceil(SAMPLES_PER_CONJECTURE * conjectures / BATCH)
    return [seeds.getrandbits(63) for _ in range(count)]


def sample_batch(
    theory: Theory,
    agent: Agent | None,
    seed: int,
    max_tokens: int | None = None,
    precision: str | None = None,
) -> list[str]:
    """Hard conjectures. If memory is short, they are drawn fewer at a time."""
    samples, size = list[str](), BATCH
    while len(samples) < BATCH:
        try:
            samples += sample(
                theory,
                agent,
                size,
                seed=seed + len(samples),
                max_tokens=max_tokens,
                precision=precision,
            )
        except MemoryError:
            if not (size := size // 2):
                raise
    return samples


class Novelty:
    """Picks from each batch the samples that are neither known nor repeated."""

    def __init__(self, known: Container[str] = ()) -> None:
        self._known, self._seen, self._fruitless = known, set[str](), 0

    def pick(self, samples: Sequence[str]) -> list[str]:
        distinct = dict.fromkeys(samples)
        new = [each for each in distinct if each not in self._known and each not in self._seen]
        self._seen.update(new)
        self._fruitless = 0 if new else self._fruitless + 1
        return new

    def has_run_short(self) -> bool:
        return self._fruitless >= _FRUITLESS_BATCHES


def new_conjectures(
    theory: Theory,
    agent: Agent | None,
    count: int,
    *,
    seed: int,
    max_tokens: int | None = None,
) -> Iterator[str]:
    """Distinct hard conjectures: `count` of them, unless they run short."""
    novelty = Novelty()
    seeds = itertools.takewhile(lambda _: not novelty.has_run_short(), batch_seeds(seed, count))
    batches = (novelty.pick(sample_batch(theory, agent, each, max_tokens)) for each in seeds)
    return itertools.islice(itertools.chain.from_iterable(batches), count)
