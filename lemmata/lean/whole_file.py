"""All that a Lean file defines, as one theory. Its type parameters become `α`, `β` and `γ`."""

from collections.abc import Sequence
from pathlib import Path

from lemmata._peano import Engine, InputError
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.lean.document import Document
from lemmata.lean.problem import Problem
from lemmata.lean.translation import Translation, tidied
from lemmata.logic.theory import NamedStatement, Theory

_CONTEXT = "theorem lemmata_context {α β γ : Type} [DecidableEq α] [Inhabited α] : True := by "


def translated(document: Document) -> Translation:
    """Leaves the focus after the file's last declaration."""
    survey = document.survey
    sound = (each for it in survey.commands if not it.errors for each in it.theorems)
    theorems = [each.name for each in sound if each.name]
    try:
        document.focus(survey.state, f"{_CONTEXT}sorry", len(_CONTEXT.encode()))
        problem = document.consult(Problem, "read", theorems=theorems, is_bare=False)
    except Rejected as refusal:
        raise InputError(f"{document.path} cannot be read: {refusal}") from refusal
    if not problem.symbols:
        raise InputError(f"{document.path} defines no function, so it is no theory")
    return Translation(problem, Path(document.path).stem)


def read_theory(path: Path, premises: Sequence[str] | None) -> Theory:
    try:
        with Document(str(path)) as document:
            if errors := document.errors():
                raise InputError("\n".join(errors))
            translation = translated(document)
    except ProverLost as loss:
        raise InputError(f"{path}: {loss}") from loss
    theory = Theory(path.stem, Engine.from_source(path.stem, translation.theory.source, premises))
    goals = translation.problem.goals
    theory.goals = tuple(NamedStatement(name, str(tidied(claim))) for name, claim in goals)
    theory.notes = translation.notes
    # What is opaque here has a meaning in Lean, which a counterexample need not respect.
    opaque = any(each.kind == "opaque" for each in translation.problem.symbols)
    theory.omits_premises = opaque or bool(translation.notes)
    return theory
