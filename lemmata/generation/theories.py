"""Numbered theories of each kind. Each depends on its seed, its kind and its number alone."""

import random
from collections.abc import Iterator, Sequence

from lemmata.generation.algebras import random_algebra
from lemmata.generation.logics import random_logic
from lemmata.generation.predicates import random_predicates
from lemmata.generation.programs import random_program

KINDS = {
    "program": random_program,
    "algebra": random_algebra,
    "logic": random_logic,
    "predicate": random_predicates,
}
USUAL_MIX = ("algebra", "program", "predicate", "algebra", "logic")


def generate(count: int, seed: int, kinds: Sequence[str] = USUAL_MIX) -> Iterator[tuple[str, str]]:
    """The name and the text of each. The `kinds` take turns."""
    for number in range(count):
        kind = kinds[number % len(kinds)]
        name = f"{kind}-{seed}-{number}"
        yield name, f"/* A random {kind}. */\n{KINDS[kind](random.Random(name))}\n"
