"""Turning results into outcomes, and giving each its difficulty."""

import dataclasses
import math
from collections.abc import Container, Sequence

from lemmata._peano import InputError
from lemmata.logic.lemmas import cited_statements
from lemmata.logic.theory import Theory
from lemmata.loop.records import Scored, Searched
from lemmata.loop.state import State
from lemmata.prover.difficulty import ERROR, FAIL, REFUTED, Buckets, label
from lemmata.prover.outcomes import HINDSIGHT, Outcome
from lemmata.prover.results import Proof, SearchResult
from lemmata.prover.scoring import Scorer


def score(state: State, searched: Searched, _deadline: float) -> Scored:
    outcomes = list_outcomes(state.learner.rules, searched, state.memory.settled)
    buckets = Buckets.parse(state.config.difficulty_buckets)
    labelled, thresholds = with_difficulties(outcomes, state.plugins.scorer, buckets)
    return Scored(**vars(searched), outcomes=labelled, thresholds=thresholds)


def list_outcomes(rules: Theory, searched: Searched, settled: Container[str]) -> list[Outcome]:
    """Of the conjectures that were searched, the hindsight that is new, and the refuted."""
    number, results = searched.number, {result.statement: result for result in searched.results}
    tried = [
        (*each, results[each.statement]) for each in searched.conjectures if each[1] in results
    ]
    hindsight = _new_hindsight(searched.results, settled)
    texts = [*(each[1] for each in tried), *hindsight, *(each[0] for each in searched.refuted)]
    statements = dict(zip(texts, rules.statements(texts), strict=True))
    cited = cited_statements(rules)

    def outcome(
        name: str, text: str, source: str, result: SearchResult, proof: Proof | None
    ) -> Outcome:
        base = Outcome(
            number, name, text, statements[text], source, "proved", "", result.expansions
        )
        if proof is not None:
            return dataclasses.replace(base, found=proof, lemmas=cited(proof.rules))
        difficulty = ERROR if result.status == "error" else FAIL
        suggestions = tuple(result.subgoals)
        return dataclasses.replace(
            base, status=result.status, difficulty=difficulty, suggestions=suggestions
        )

    outcomes = [outcome(*each, each[-1].found) for each in tried]
    outcomes += [
        outcome(f"hindsight_{number}_{place}", text, HINDSIGHT, result, proof)
        for place, (text, (result, proof)) in enumerate(hindsight.items())
    ]
    for place, (text, source, evidence) in enumerate(searched.refuted):
        name, statement = f"refuted_{number}_{place}", statements[text]
        outcomes.append(
            Outcome(
                number, name, text, statement, source, "refuted", REFUTED, counterexample=evidence
            )
        )
    return outcomes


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


def _new_hindsight(
    results: Sequence[SearchResult], settled: Container[str]
) -> dict[str, tuple[SearchResult, Proof]]:
    proved = {result.found.statement for result in results if result.found}
    hindsight: dict[str, tuple[SearchResult, Proof]] = {}
    for result in results:
        for proof in result.hindsight:
            if proof.statement not in proved and proof.statement not in settled:
                hindsight.setdefault(proof.statement, (result, proof))
    return hindsight


def _difficulty(scorer: Scorer, outcome: Outcome) -> float:
    number = scorer(outcome)
    if not hasattr(number, "__float__") or not math.isfinite(number):
        raise InputError(
            f"the scorer must give a finite number, not {number!r} for {outcome.problem}"
        )
    return float(number)
