"""A run's theorems as Lean problems. The theory becomes hypotheses, so no axiom is added."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lemmata._peano import InputError, export_text, read_text
from lemmata.logic.export import Declaration
from lemmata.logic.scripts import Theorem, is_script, theorem_text
from lemmata.prover.outcomes import FIXED
from lemmata.rl.splits import is_held_out
from lemmata.run.storage.directory import read_rows, require_run
from lemmata.run.storage.history import StoredOutcome, read_outcomes

# The checker bounds the terms of one file.
_THEOREMS_PER_FILE = 2000
_IDENTIFIER = re.compile(r"\w+")


def problems_of_run(run: Path, test_share: float) -> Iterator[dict[str, Any]]:
    """One row for each statement that the run posed and proved, in order of discovery."""
    require_run(run)
    if any("theory" in row for row in read_rows(run / "metrics.jsonl")):
        raise InputError(f"{run} has several theories, and a dataset is made from a run with one")
    outcomes = _proved(run)
    if not outcomes:
        raise InputError(f"{run} has proved no statement of its own yet")
    library = read_text(run / "library.p")
    for start in range(0, len(outcomes), _THEOREMS_PER_FILE):
        chunk = outcomes[start : start + _THEOREMS_PER_FILE]
        texts = (theorem_text(Theorem(_name(o.problem), o.problem, o.proof or [])) for o in chunk)
        try:
            exported = [
                Declaration(*each) for each in export_text("\n".join([library, *texts]), True)
            ]
        except InputError as error:
            first = str(error).partition("\n")[0].partition(": ")[2]
            raise InputError(
                f"{run} has a proof that library.p does not support: {first}"
            ) from None
        theory = _Theory(exported[: -len(chunk)])
        for outcome, theorem in zip(chunk, exported[-len(chunk) :], strict=True):
            yield {
                "name": theorem.name,
                "split": "test" if is_held_out(outcome.problem, test_share) else "train",
                "difficulty": outcome.difficulty,
                "steps": outcome.proof_features and outcome.proof_features.length,
                "iteration": outcome.iteration,
                "header": "",
                "formal_statement": theory.statement(theorem),
                "proof": theory.proof(theorem),
                "peano_statement": outcome.problem,
            }


class _Theory:
    def __init__(self, declarations: Sequence[Declaration]) -> None:
        self._lemmas = {each.name: each for each in declarations if each.role == "proved"}
        self._places = {name: place for place, name in enumerate(self._lemmas)}
        stated = [each for each in declarations if each.role != "proved"]
        # A definition may cite a theorem, which is then part of every statement.
        for lemma in self._cited(stated):
            del self._lemmas[lemma.name]
        stated = [each for each in declarations if each.name not in self._lemmas]
        # A definition cannot be a binder, so from the first one on all stand after the colon.
        count = next((n for n, each in enumerate(stated) if each.value is not None), len(stated))
        self._binders, self._locals = stated[:count], stated[count:]

    def statement(self, theorem: Declaration) -> str:
        binders = "".join(f"\n    ({each.name} : {each.type})" for each in self._binders)
        locals_ = "".join(
            f"∀ ({name} : {type_}),\n    "
            if value is None
            else f"let {name} : {type_} := {value};\n    "
            for _, name, _, _, type_, value in self._locals
        )
        return f"theorem {theorem.name}{binders} :\n    {locals_}{theorem.type} := by"

    def proof(self, theorem: Declaration) -> str:
        lines = [f"intro {each.name}" for each in self._locals]
        for _, name, _, is_proof, type_, value in self._cited([theorem]):
            lines.append(f"{'have' if is_proof else 'let'} {name} : {type_} := {value}")
        return "".join(f"  {line}\n" for line in [*lines, f"exact {theorem.value}"])

    def _cited(self, users: Sequence[Declaration]) -> list[Declaration]:
        """With all that they rest on, in the library's order."""
        found: set[str] = set()
        pending = list(users)
        while pending:
            user = pending.pop()
            words = set(_IDENTIFIER.findall(f"{user.type} {user.value or ''}"))
            new = (words & self._lemmas.keys()) - found
            found |= new
            pending += [self._lemmas[name] for name in new]
        return [self._lemmas[name] for name in sorted(found, key=self._places.__getitem__)]


def _proved(run: Path) -> list[StoredOutcome]:
    first: dict[str, StoredOutcome] = {}
    for outcome in read_outcomes(run):
        # Fixed statements come from outside, so models may well have seen them.
        if outcome.proof is None or outcome.source == FIXED:
            continue
        if not is_script(outcome.proof):
            raise InputError(f"{run} is damaged: the proof of {outcome.name} is no list of lines")
        first.setdefault(outcome.problem, outcome)
    return list(first.values())


def _name(statement: str) -> str:
    return f"problem_{hashlib.sha256(statement.encode()).hexdigest()[:12]}"
