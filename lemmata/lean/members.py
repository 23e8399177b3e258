"""Conjectures on the members of the lists that the user's functions give.

The engine takes `∀ x ∈ xs` by recursion on the list, and so never asks what its members are. Lean's
automation needs to know just that, as of `insert` for a proof that it keeps a list sorted.
"""

from collections.abc import Iterator
from functools import reduce

from lemmata.lean.problem import Problem, Symbol
from lemmata.lean.statements import Claim
from lemmata.lean.translation import Translation
from lemmata.logic.trees import Tree
from lemmata.prover.analysis import Analyser
from lemmata.prover.settings import Tuning


def membership_laws(translation: Translation, goal: Claim) -> list[str]:
    """That a function's result has just the members that it was given, where tests agree."""
    problem, theory = translation.problem, translation.theory
    own = (it for it in problem.reached(goal.symbols()) if it.is_recursive and not it.is_core)
    laws = [theory.canonical(str(law)) for symbol in own for law in _laws(problem, symbol)]
    evidence = Analyser(theory, Tuning()).counterexamples(laws)
    return [law for law, refutation in zip(laws, evidence, strict=True) if refutation is None]


def _laws(problem: Problem, symbol: Symbol) -> Iterator[Claim]:
    *sorts, result = symbol.sorts
    inputs = [(f"'a{number}", sort) for number, sort in enumerate(sorts)]
    tests = (it for it in problem.symbols if it.laws and it.word == "mem" and it.sorts[0] == result)
    for test in tests:
        item = test.sorts[1]
        same = [it.name for it in problem.symbols if it.kind == "same" and it.sorts[0] == item]
        ways: list[Tree] = [(it, "'x", name) for it in same for name, its in inputs if its == item]
        ways += [(test.name, name, "'x") for name, its in inputs if its == result]
        if ways:
            member = (test.name, (symbol.name, *(name for name, _ in inputs)), "'x")
            given = reduce(lambda rest, way: ("or", way, rest), reversed(ways))
            yield Claim((*inputs, ("'x", item)), (), member, given)
