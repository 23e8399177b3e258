"""Giving each outcome its difficulty."""

import dataclasses
import math
from collections.abc import Sequence

from lemmata._peano import InputError
from lemmata.loop.listing import list_outcomes
from lemmata.loop.records import Scored, Searched
from lemmata.loop.state import State
from lemmata.prover.difficulty import Buckets, label
from lemmata.prover.outcomes import HINDSIGHT, Outcome
from lemmata.prover.scoring import Scorer


def score(state: State, searched: Searched, _deadline: float) -> Scored:
    outcomes = list_outcomes(searched.rules, searched, state.memory.settled)
    buckets = Buckets.parse(state.config.difficulty_buckets)
    labelled, thresholds = with_difficulties(outcomes, state.plugins.scorer, buckets)
    return Scored(**vars(searched), outcomes=labelled, thresholds=thresholds)


def with_difficulties(
    outcomes: Sequence[Outcome], scorer: Scorer, buckets: Buckets
) -> tuple[list[Outcome], dict[str, float]]:
    """Hindsight is labelled on the conjectures' thresholds, or on its own if none was proved."""
    ease = {n: -_difficulty(scorer, each) for n, each in enumerate(outcomes) if each.found}
    posed = {
        outcomes[n].statement: each for n, each in ease.items() if outcomes[n].source != HINDSIGHT
    }
    thresholds = buckets.thresholds(list((posed or ease).values()))
    labelled = [
        dataclasses.replace(each, difficulty=label(ease[n], thresholds)) if n in ease else each
        for n, each in enumerate(outcomes)
    ]
    return labelled, thresholds


def _difficulty(scorer: Scorer, outcome: Outcome) -> float:
    number = scorer(outcome)
    if not hasattr(number, "__float__") or not math.isfinite(number):
        raise InputError(
            f"the scorer must give a finite number, not {number!r} for {outcome.problem}"
        )
    return float(number)
