"""pass@k, from the verdicts on several replies to each problem."""

import math
from collections.abc import Sequence


def pass_at_k(samples: int, correct: int, k: int) -> float:
    """The chance that some k of the samples hold a correct one: the unbiased estimate."""
    return 1 - math.comb(samples - correct, k) / math.comb(samples, k)


def pass_rates(samples: int, correct: Sequence[int]) -> dict[str, float]:
    """Averaged over the problems, for each power of two and for all the samples."""
    ks = sorted({samples, *(2**power for power in range(samples.bit_length()))})
    return {f"pass@{k}": sum(pass_at_k(samples, n, k) for n in correct) / len(correct) for k in ks}
