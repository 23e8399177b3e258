"""A problem as a task for a worker, and the checking of what comes back."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec

from lemmata._peano import InputError
from lemmata.aim.settings import Plan
from lemmata.aim.solution import Solution, Solved
from lemmata.aim.solve import Terms, solve_goals
from lemmata.cluster.task import Receipt
from lemmata.logic.lemmas import Lemma, cited, library_file, require_proofs
from lemmata.logic.scripts import Theorem, free_names
from lemmata.logic.theory import NamedStatement, Theory, TheoryRecord
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import SearchResult, qualified
from lemmata.prover.settings import Tuning

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

_ENDLESS = 2**63
# For finding a worker's counterexample again, on a machine that may be slower.
_MIN_HUNT_SECONDS = 10.0


class SolveReply(Receipt, frozen=True):
    results: list[SearchResult]
    # The proved goals and all that they cite, each after what it cites itself.
    lemmas: list[Lemma]
    # Why the problem cannot be worked on, by any worker.
    refusal: str | None = None


class SolveTask(msgspec.Struct, frozen=True, tag="solve"):
    """It holds the theory's text, with its imports spliced in, so workers need no file."""

    theory: TheoryRecord
    goals: list[NamedStatement]
    timeout: float
    seed: int
    weights: str | None
    # Whether the worker's own copy of the shipped agent helps.
    pretrained: bool = False

    def time_limit(self) -> float:
        return self.timeout

    def run(self, agent: Agent | None) -> SolveReply:
        terms = Terms(self.timeout, self.seed, agent, Plan(pretrained=self.pretrained))
        try:
            solved = solve_goals(Theory.from_record(self.theory), self.goals, terms)
        except InputError as error:
            return SolveReply([], [], refusal=str(error))
        return SolveReply([*map(_as_result, solved.solutions)], lemmas=[*solved.lemmas])


def recheck_solved(theory: Theory, task: SolveTask, reply: SolveReply, file: str) -> Solved:
    """Raises `InputError` unless this process's kernel and tester bear out every verdict."""
    if reply.refusal is not None:
        raise InputError(reply.refusal)
    if [each.statement for each in reply.results] != [goal.text for goal in task.goals]:
        raise InputError("the worker answered for other statements")
    # They are written into the output, where anything but a name could declare an axiom.
    if (sent := [lemma.name for lemma in reply.lemmas]) != free_names(theory, sent):
        raise InputError("the worker gave a lemma a name that is illegal or taken")
    try:
        require_proofs(theory, reply.lemmas)
    except InputError as refusal:
        raise InputError(f"a proof from the worker does not check: {refusal}") from refusal
    names = free_names(theory, (goal.name for goal in task.goals))
    by_name = {lemma.name: lemma for lemma in reply.lemmas}

    def solution(goal: NamedStatement, name: str, sent: SearchResult) -> Solution:
        result = _verdict(theory, task, sent, by_name, name)
        rules = result.found.rules if result.found else []
        invented = [each for each in cited(reply.lemmas, rules) if each.name not in names]
        return Solution(
            **vars(result),
            name=goal.name,
            file=file,
            lemmas=[each.statement for each in invented],
            lemma_proofs=[Theorem(each.name, each.statement, each.script) for each in invented],
            stuck=[theory.canonical(text) for text in sent.subgoals],
        )

    solutions = [solution(*each) for each in zip(task.goals, names, reply.results, strict=True)]
    qualified_ones = [qualified(each, theory) for each in solutions]
    return Solved(qualified_ones, library_file(theory, reply.lemmas), reply.lemmas)


def _as_result(solution: Solution) -> SearchResult:
    shared = {it.name: getattr(solution, it.name) for it in dataclasses.fields(SearchResult)}
    return dataclasses.replace(SearchResult(**shared), subgoals=solution.stuck)


def _verdict(
    theory: Theory, task: SolveTask, sent: SearchResult, checked: Mapping[str, Lemma], name: str
) -> SearchResult:
    result = SearchResult(sent.statement, sent.stop, sent.expansions, sent.seconds)
    statement = theory.canonical(sent.statement)
    if sent.stop == "proved":
        own = checked.get(name)
        if sent.found is None or own is None or own.statement != statement:
            raise InputError(f"the worker sent no proof of {name}, which it calls proved")
        proof = dataclasses.replace(
            sent.found, statement=statement, script=own.script, rules=own.rules
        )
        return dataclasses.replace(result, found=proof)
    if sent.stop == "refuted":
        analyser, seconds = Analyser(theory, Tuning()), max(task.timeout, _MIN_HUNT_SECONDS)
        [evidence] = analyser.counterexamples([statement])
        if (evidence := evidence or analyser.hunt(statement, seconds, _ENDLESS)) is None:
            raise InputError(f"the worker calls {name} refuted, and no counterexample is found")
        return dataclasses.replace(result, counterexample=evidence)
    return dataclasses.replace(result, stop="out_of_time")
