"""Theorems that say nothing, since their hypotheses hold only where nothing can be told apart."""

from functools import cached_property

from lemmata._peano import InputError
from lemmata.logic.statement import Statement, Variable
from lemmata.logic.theory import Theory, declarations
from lemmata.prover.analysis import Analyser
from lemmata.prover.settings import Tuning

# Canonical forms name no variable so.
_ONE, _OTHER = "'one", "'other"


class Vacuity:
    def __init__(self, theory: Theory, tuning: Tuning) -> None:
        self._theory, self._analyser = theory, Analyser(theory, tuning)

    def __call__(self, statement: Statement) -> bool:
        """A negation says just that its hypotheses never hold, which is worth knowing."""
        if not statement.hypotheses or not statement.conclusion.startswith("("):
            return False
        if self._analyser.triage([statement.text]) == ["trivial"]:
            return True
        if not self._sorts or any(each.type in ("type", "prop") for each in statement.variables):
            return False
        # Any equation holds in a model with one element, such as `0 = 1` in a ring.
        inputs = [*map(str, statement.variables), *statement.hypotheses]
        return not any(self._differ(sort, inputs) for sort in self._sorts)

    @cached_property
    def _sorts(self) -> list[str]:
        """Those whose members the tester can compare and tell apart."""
        declared = declarations(self._theory)
        return [name for name, kind in declared if kind == "type" and self._differ(name, [])]

    def _differ(self, sort: str, inputs: list[str]) -> bool:
        """Whether a test finds two members of `sort` where the hypotheses hold."""
        binders = [str(Variable(name, sort)) for name in (_ONE, _OTHER)]
        claim = " -> ".join([*binders, *inputs, f"(= {_ONE} {_OTHER})"])
        try:
            return self._analyser.triage([self._theory.canonical(f"[{claim}]")]) == ["refuted"]
        except InputError:
            # The theory has no `=` on this sort.
            return False
