"""The figures of an iteration, as they stand in metrics.jsonl."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

from lemmata.loop.outcomes import HINDSIGHT, Ranking
from lemmata.prover.results import SearchResult, Status


def search_metrics(results: Sequence[SearchResult], ranking: Ranking) -> dict[str, Any]:
    statuses = Counter(result.status for result in results)
    hindsight = [o.proof for o in ranking.outcomes if o.proof and o.source == HINDSIGHT]
    return {
        "conjectures": len(results),
        "counts": {status: statuses[status] for status in get_args(Status)},
        "hindsight": len(hindsight),
        "expansions": sum(result.expansions for result in results),
        "capped_expansions": sum(result.capped for result in results),
        "thresholds": ranking.thresholds,
        "proof_length": _summary([len(r.found.actions) for r in results if r.found]),
        "hindsight_proof_length": _summary([len(proof.actions) for proof in hindsight]),
    }


def _summary(lengths: Sequence[int]) -> dict[str, float | None]:
    return {
        "mean": statistics.fmean(lengths) if lengths else None,
        "max": max(lengths, default=None),
    }
