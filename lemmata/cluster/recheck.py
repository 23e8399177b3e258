"""Checking what workers send. Nothing counts as proved until this process's kernel says so."""

from collections.abc import Sequence

from lemmata._peano import InputError
from lemmata.cluster.task import Task
from lemmata.logic.scripts import is_script, script_text
from lemmata.logic.theory import Theory
from lemmata.prover.results import SearchResult, proofs_of


def rechecked(theory: Theory, task: Task, results: Sequence[SearchResult]) -> list[SearchResult]:
    """A result for each of the task's statements: the worker's, or an error in its place."""
    if [result.statement for result in results] != task.statements:
        return task.failed("the worker answered for other statements")
    return [
        result
        if (fault := _fault(theory, result)) is None
        else SearchResult(result.statement, "error", result.expansions, result.seconds, fault)
        for result in results
    ]


def _fault(theory: Theory, result: SearchResult) -> str | None:
    if (result.stop == "proved") != (result.found is not None):
        return "the worker's verdict and its proof disagree"
    if result.stop == "refuted" or result.counterexample is not None:
        return "the worker claims a refutation, which is not its job"
    if result.stop == "error":
        return result.error or "the worker gave no reason"
    if result.found and result.found.statement != theory.canonical(result.statement):
        return f"the worker proved another statement, {result.found.statement}"
    if not all(_is_canonical(theory, statement) for statement in result.subgoals):
        return "the worker suggests a conjecture that is no statement in canonical form"
    proofs = proofs_of(result)
    if not all(is_script(proof.script) for proof in proofs):
        return "a proof from the worker is no list of lines"
    claims = [(proof.statement, script_text(proof.script)) for proof in proofs]
    refusal = next(filter(None, theory.engine.check_proofs(claims)), None) if claims else None
    return refusal and f"a proof from the worker does not check: {refusal}"


def _is_canonical(theory: Theory, statement: str) -> bool:
    try:
        return theory.canonical(statement) == statement
    except InputError:
        return False
