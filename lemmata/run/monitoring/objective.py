"""The one number that a run returns to a sweeper."""

import math
from collections.abc import Mapping
from typing import Any

from lemmata._peano import InputError
from lemmata.logic.spelling import suggestion

PROVED = "proved"
# The fields of a row of metrics that are numbers or hold some.
FIELDS = (
    *("conjectures", "counts", "sources", "dropped", "hindsight", "expansions"),
    *("capped_expansions", "thresholds", "proof_length", "logprob", "hindsight_proof_length"),
    *("samples", "theorems", "library", "examples", "train_steps", "losses", "seconds"),
    *("goals", "evaluation", "busy", "elapsed"),
)


def require_metric(name: str) -> None:
    first = name.partition(".")[0]
    if name != PROVED and first not in FIELDS:
        hint = suggestion(first, [PROVED, *FIELDS])
        raise InputError(
            f"job.metric must be {PROVED} or a field of the metrics, not `{name}`{hint}"
        )


def objective(row: Mapping[str, Any] | None, name: str) -> float:
    """`name` is a dotted path into the last row of metrics. NaN if the run has no such number."""
    if row is not None and name == PROVED:
        scores = (row["evaluation"] or {}).values()
        return float(sum(each[PROVED] for each in scores) if scores else row["counts"][PROVED])
    value: object = row
    for part in name.split("."):
        value = value.get(part) if isinstance(value, Mapping) else None
    return float(value) if isinstance(value, int | float) else math.nan
