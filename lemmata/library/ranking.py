"""Which theorems a person is shown first."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence

from lemmata.library.algebra import law_of
from lemmata.logic.lemmas import Lemma
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.logic.trees import sides, tree_of
from lemmata.prover.results import Proof

# Associativity, transitivity and the like count as no larger than this, and as unconditional.
_SIZE_OF_NAMED_LAWS = 6


def worth(statement: Statement, uses: int) -> float:
    """Higher for a law that is small, general, unconditional, and that `uses` proofs cite."""
    pair = sides(tree_of(statement.conclusion))
    if statement.conclusion in statement.hypotheses or (pair and pair[0] == pair[1]):
        return 0.0
    size, hypotheses = statement.size, len(statement.hypotheses)
    if law_of(statement):
        size, hypotheses = min(size, _SIZE_OF_NAMED_LAWS), 0
    return math.sqrt((1 + len(statement.variables)) / (1 + hypotheses) * (1 + uses)) / size**2


def best_first(
    theory: Theory, lemmas: Sequence[Lemma], others: Iterable[str], uses: Mapping[str, int]
) -> list[tuple[str, int]]:
    """Each statement with how many proofs cite it, as `uses` says of the lemmas by name.

    The lemmas that are not redundant come first, since the other theorems mostly follow from them.
    """
    counts = dict.fromkeys(others, 0) | {each.statement: uses.get(each.name, 0) for each in lemmas}
    laws = {lemma.statement for lemma in lemmas if not lemma.is_redundant}
    read = dict(zip(counts, theory.statements(counts), strict=True))
    return sorted(counts.items(), key=lambda it: (it[0] not in laws, -worth(read[it[0]], it[1])))


def best_theorems(theory: Theory, proofs: Sequence[Proof], count: int) -> list[Proof]:
    pairs = zip(theory.statements(proof.statement for proof in proofs), proofs, strict=True)
    best = heapq.nlargest(count, pairs, key=lambda pair: worth(pair[0], 0))
    return [proof for _, proof in best]
