"""Lemmas as they are stored, and as Peano text."""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from lemmata._peano import InputError
from lemmata.logic.scripts import Lines, Theorem, is_script, peano_file, script_text, theorem_text
from lemmata.logic.statement import Statement
from lemmata.logic.theory import NumberedLemma, Theory


class Lemma(msgspec.Struct):
    """One that is no longer offered keeps its name and proof, since other proofs cite it."""

    name: str
    statement: str
    script: Lines
    # The premises and lemmas that its proof names.
    rules: list[str]
    # How many steps of its proof use a rule, by `count_steps`.
    steps: int
    iteration: int
    is_offered: bool = True
    # Whether it was retired because it follows at once from others.
    is_redundant: bool = False
    # The steps that it has saved proofs, those of recent iterations counting most.
    credit: float = 0.0


def numbered(lemmas: Sequence[Lemma]) -> list[NumberedLemma]:
    return [(n, each.name, each.statement) for n, each in enumerate(lemmas)]


def offers(lemmas: Sequence[Lemma]) -> list[NumberedLemma]:
    return [(n, each.name, each.statement) for n, each in enumerate(lemmas) if each.is_offered]


def cited(lemmas: Sequence[Lemma], rules: Iterable[str]) -> list[Lemma]:
    """The lemmas among `rules` and all that they rest on, in the library's order."""
    needed = set(rules)
    for lemma in reversed(lemmas):
        if lemma.name in needed:
            needed.update(lemma.rules)
    return [lemma for lemma in lemmas if lemma.name in needed]


def cited_statements(rules: Theory) -> Callable[[Iterable[str]], tuple[Statement, ...]]:
    """Takes the names of a proof's rules to the statements of those that are lemmas of `rules`."""
    names = [name for _, name, _ in rules.lemmas]
    named = dict(zip(names, rules.statements(text for *_, text in rules.lemmas), strict=True))
    return lambda used: tuple(named[name] for name in used if name in named)


def library_file(theory: Theory, lemmas: Sequence[Lemma], theorems: Iterable[Theorem] = ()) -> str:
    """The theory, the lemmas and the theorems as one self-contained file."""
    texts = [theorem_text(Theorem(each.name, each.statement, each.script)) for each in lemmas]
    return peano_file(theory, theorems, texts, reserved={each.name for each in lemmas})


def require_proofs(theory: Theory, lemmas: Sequence[Lemma]) -> None:
    """Search takes lemmas on trust, so those from a file must pass the kernel first."""
    if not all(is_script(lemma.script) for lemma in lemmas):
        raise InputError("a lemma's proof is no list of lines")
    refusal = theory.engine.check_lemmas(
        [(lemma.name, lemma.statement, script_text(lemma.script)) for lemma in lemmas]
    )
    if refusal is not None:
        raise InputError(refusal)


def usable_in(theory: Theory, lemmas: Sequence[Lemma]) -> list[Lemma]:
    """Of lemmas that check in this theory, those that rest on its premises alone."""
    allowed, usable = {*theory.premises, "eval", "eq_refl", "rewrite"}, []
    assumed_by = theory.with_lemmas(numbered(lemmas)).engine.assumed_by
    for lemma in lemmas:
        # A big step names neither the definitions nor the induction that it uses.
        proof = lemma.statement, script_text(lemma.script)
        if allowed.issuperset(lemma.rules) and allowed.issuperset(assumed_by(proof)):
            allowed.add(lemma.name)
            usable.append(lemma)
    return usable
