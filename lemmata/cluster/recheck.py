"""Checking what workers send. Nothing counts as proved until this process's kernel says so."""

from collections.abc import Callable, Sequence

from lemmata._peano import InputError
from lemmata.cluster.task import Task
from lemmata.logic.theory import Theory
from lemmata.prover.lessons import with_lessons
from lemmata.prover.results import SearchResult


def rechecked(
    theory: Theory, task: Task, results: Sequence[SearchResult], warn: Callable[[str], None]
) -> list[SearchResult]:
    """A result for each of the task's statements: the worker's, or an error in its place."""
    if [result.statement for result in results] != task.statements:
        return task.failed("the worker answered for other statements")

    def recheck(result: SearchResult) -> SearchResult:
        try:
            if (fault := _fault(theory, result)) is None:
                return with_lessons(theory, result, task.settings.discount, warn)
        except InputError as refusal:
            fault = f"a proof from the worker does not check: {refusal}"
        return SearchResult(result.statement, "error", result.expansions, result.seconds, fault)

    return [recheck(result) for result in results]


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
    return None


def _is_canonical(theory: Theory, statement: str) -> bool:
    try:
        return theory.canonical(statement) == statement
    except InputError:
        return False
