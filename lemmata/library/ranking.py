"""Which theorems a person is shown first."""

import heapq
import math
from collections.abc import Sequence

from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.prover.results import Proof, count_steps

# Without it, the smallest statements would win with any proof.
_SIZE_OFFSET = 4


def merit(statement: Statement, steps: int) -> float:
    """How much reasoning a theorem takes for its size."""
    return steps / (statement.size + _SIZE_OFFSET)


def worth(statement: Statement, uses: int) -> float:
    """Higher for a law that is small, general, unconditional, and that `uses` proofs cite."""
    generality = (1 + len(statement.variables)) / (1 + len(statement.hypotheses))
    return math.sqrt(generality * (1 + uses)) / statement.size**2


def best_theorems(theory: Theory, proofs: Sequence[Proof], count: int) -> list[Proof]:
    pairs = zip(theory.statements(proof.statement for proof in proofs), proofs, strict=True)
    best = heapq.nlargest(count, pairs, key=lambda pair: merit(pair[0], count_steps(pair[1])))
    return [proof for _, proof in best]
