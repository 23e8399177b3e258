"""Which theorems a person is shown first."""

import heapq
from collections.abc import Sequence

from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.prover.results import Proof, count_steps

# Without it, the smallest statements would win with any proof.
_SIZE_OFFSET = 4


def merit(statement: Statement, steps: int) -> float:
    """How much reasoning a theorem takes for its size."""
    return steps / (statement.size + _SIZE_OFFSET)


def best_theorems(theory: Theory, proofs: Sequence[Proof], count: int) -> list[Proof]:
    pairs = zip(theory.statements(proof.statement for proof in proofs), proofs, strict=True)
    best = heapq.nlargest(count, pairs, key=lambda pair: merit(pair[0], count_steps(pair[1])))
    return [proof for _, proof in best]
