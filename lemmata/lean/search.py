"""The engine's part of a turn: a proof, and if that needs lemmas, a second look for better ones."""

from dataclasses import replace

from lemmata.aim.solution import Solution
from lemmata.aim.solve import Terms, solve_goals
from lemmata.lean.statements import Claim
from lemmata.lean.steps import Step, steps_of
from lemmata.logic.theory import NamedStatement, Theory

_SECOND_LOOK_SECONDS = 1.0


def solution_of(theory: Theory, goal: Claim, terms: Terms) -> Solution:
    return solve_goals(theory, [NamedStatement("goal", str(goal))], terms).solutions[0]


def improved(first: Solution, theory: Theory, goal: Claim, terms: Terms) -> Solution:
    """The first proof tends to rest on its own stuck subgoals, generalised. With searches that are
    too short for those, it must rest on laws, which are what a textbook would state."""
    if len(_inductions(first)) < 2:
        return first
    plan = replace(terms.plan, stuck=False, hindsight=False, goal_nodes=2, lazy_nodes=3)
    plan = replace(plan, first_nodes=3, wanted_nodes=4)
    again = replace(terms, plan=plan, timeout=min(terms.timeout, _SECOND_LOOK_SECONDS))
    second = solution_of(theory, goal, again)

    def size(solution: Solution) -> int:
        return sum(theory.statement(str(each.goal)).size for each in _inductions(solution))

    return second if second.found and size(second) < size(first) else first


def _inductions(solution: Solution) -> list[Step]:
    scripts = [(each.statement, each.script) for each in solution.lemma_proofs]
    scripts += [(solution.found.statement, solution.found.script)] if solution.found else []
    steps = [steps_of(*each) for each in scripts]
    for step in steps:
        steps += step.children
    return [each for each in steps if each.verb == "induct"]
