"""The figures of an iteration, as they stand in metrics.jsonl."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from lemmata.logic.lemmas import Lemma
from lemmata.prover.goals import GoalState
from lemmata.prover.outcomes import HINDSIGHT, Outcome
from lemmata.prover.results import SearchResult, Status


def search_metrics(
    results: Sequence[SearchResult], outcomes: Sequence[Outcome], thresholds: Mapping[str, float]
) -> dict[str, Any]:
    posed = [outcome for outcome in outcomes if outcome.source != HINDSIGHT]
    statuses = Counter(outcome.status for outcome in posed)
    searched = Counter(outcome.source for outcome in posed if outcome.status != "refuted")
    proved = Counter(outcome.source for outcome in posed if outcome.found)
    hindsight = [o.found for o in outcomes if o.found and o.source == HINDSIGHT]
    logprobs = [result.found.logprob for result in results if result.found]
    return {
        "conjectures": len(results),
        "counts": {status: statuses[status] for status in get_args(Status)},
        "sources": {name: {"posed": searched[name], "proved": proved[name]} for name in searched},
        "hindsight": len(hindsight),
        "expansions": sum(result.expansions for result in results),
        "capped_expansions": sum(result.capped for result in results),
        "thresholds": thresholds,
        "proof_length": _summary([len(r.found.actions) for r in results if r.found]),
        "logprob": statistics.fmean(logprobs) if logprobs else None,
        "hindsight_proof_length": _summary([len(proof.actions) for proof in hindsight]),
    }


def library_metrics(lemmas: Sequence[Lemma]) -> dict[str, int]:
    return {"offered": sum(lemma.is_offered for lemma in lemmas), "admitted": len(lemmas)}


def goal_metrics(goals: Sequence[GoalState]) -> dict[str, int]:
    statuses = Counter(goal.status for goal in goals)
    return {"proved": statuses["proved"], "refuted": statuses["refuted"], "total": len(goals)}


def _summary(lengths: Sequence[int]) -> dict[str, float | None]:
    return {
        "mean": statistics.fmean(lengths) if lengths else None,
        "max": max(lengths, default=None),
    }
