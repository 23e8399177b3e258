"""Difficulty labels from percentiles of ease, which is minus a scorer's number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lemmata._peano import LABELS, InputError

FAIL = "fail"
ERROR = "error"
REFUTED = "refuted"


@dataclass(frozen=True)
class Buckets:
    """Each label with the percentile at which it ends, hardest first."""

    percentiles: dict[str, float]

    @classmethod
    def parse(cls, written: Sequence[Any]) -> Self:
        if not written or not all(map(_is_bucket, written)):
            raise InputError(
                "difficulty_buckets must be a list of one-entry maps, "
                "such as [{hard: 20}, {easy: 50}, {triv: 100}]"
            )
        pairs = sorted((pair for bucket in written for pair in bucket.items()), key=lambda p: p[1])
        names, ends = [name for name, _ in pairs], [end for _, end in pairs]
        if not all(0 < end <= 100 for end in ends) or len(set(ends)) < len(ends):
            raise InputError(
                f"difficulty_buckets needs distinct percentiles in (0, 100], not {ends}"
            )
        if ends[-1] != 100:
            raise InputError(f"difficulty_buckets must reach 100, but end at {ends[-1]:g}")
        if len(set(names)) < len(names) or {FAIL, ERROR, REFUTED} & set(names):
            raise InputError(
                f"difficulty_buckets needs distinct names, and not {FAIL}, {ERROR} or {REFUTED}"
            )
        # The network has room for this many labels, and some go to conjectures without a proof.
        if len(names) > LABELS - 4:
            raise InputError(f"difficulty_buckets may name at most {LABELS - 4} buckets")
        return cls(dict(pairs))

    def labels(self) -> list[str]:
        """All that a conjecture example can carry."""
        return [*self.percentiles, FAIL, REFUTED]

    def thresholds(self, scores: Sequence[float]) -> dict[str, float]:
        """The highest score in each bucket; none if there are no scores."""
        if not scores:
            return {}
        values = np.percentile(scores, list(self.percentiles.values())).tolist()
        return dict(zip(self.percentiles, values, strict=True))


def _is_bucket(written: object) -> bool:
    pairs = list(written.items()) if isinstance(written, dict) else []
    return len(pairs) == 1 and isinstance(pairs[0][0], str) and type(pairs[0][1]) in (int, float)


def label(score: float, thresholds: Mapping[str, float]) -> str:
    """The hardest bucket that holds `score`.

    A score on which several thresholds fall goes to the easiest of their buckets, so that a batch
    of equally trivial proofs is not called hard.
    """
    tied = [name for name, threshold in thresholds.items() if threshold == score]
    holding = [name for name, threshold in thresholds.items() if score <= threshold]
    return tied[-1] if tied else holding[0] if holding else list(thresholds)[-1]
