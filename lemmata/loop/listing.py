"""Turning an iteration's results into outcomes."""

import dataclasses
from collections.abc import Container, Sequence

from lemmata.logic.lemmas import cited_statements
from lemmata.logic.theory import Theory
from lemmata.loop.records import Searched
from lemmata.prover.difficulty import ERROR, FAIL, REFUTED
from lemmata.prover.outcomes import HINDSIGHT, Outcome
from lemmata.prover.results import Proof, SearchResult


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
    for place, (text, source, evidence, own_name) in enumerate(searched.refuted):
        name, statement = own_name or f"refuted_{number}_{place}", statements[text]
        outcomes.append(
            Outcome(
                number, name, text, statement, source, "refuted", REFUTED, counterexample=evidence
            )
        )
    return outcomes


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
