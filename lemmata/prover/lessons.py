"""Reading a search's lessons off its scripts, as the kernel checks them."""

import dataclasses
from collections.abc import Callable, Sequence

import msgspec

from lemmata._peano import InputError
from lemmata.logic.scripts import is_script, script_text
from lemmata.logic.theory import Theory
from lemmata.prover.results import Lesson, Proof, SearchResult, SolvedState, proofs_of, with_proofs


class _Checked(msgspec.Struct):
    actions: list[str]
    depth: int
    rules: list[str]
    lessons: list[Lesson]


def with_lessons(
    theory: Theory, result: SearchResult, discount: float, warn: Callable[[str], None]
) -> SearchResult:
    """The result with nothing in it as proved that this process's kernel has not accepted.

    Of its proofs only the statements, scripts and log-probabilities are kept. One that does not
    check raises `InputError`; a solved state that does not is left out.
    """
    claims, proofs = proofs_of(result), []
    checks = _check(theory, [*claims, *result.solved], discount)
    for proof, check in zip(claims, checks, strict=False):
        if isinstance(check, str):
            raise InputError(check)
        proofs.append(dataclasses.replace(proof, **msgspec.structs.asdict(check)))
    solved, lessons = [], []
    for state, check in zip(result.solved, checks[len(claims) :], strict=True):
        if isinstance(check, str):
            warn(f"leaving out a solved state whose proof does not check: {check}")
        else:
            solved.append(state)
            lessons += check.lessons[state.inputs : state.inputs + 1]
    lessons += [lesson for lesson in result.lessons if lesson.action is None]
    return dataclasses.replace(with_proofs(result, proofs), solved=solved, lessons=lessons)


def _check(
    theory: Theory, claims: Sequence[Proof | SolvedState], discount: float
) -> list[_Checked | str]:
    if not all(is_script(claim.script) for claim in claims):
        raise InputError("it is no list of lines")
    texts = [(claim.statement, script_text(claim.script)) for claim in claims]
    checks = theory.engine.check_proofs(texts, discount) if texts else "[]"
    return msgspec.json.decode(checks, type=list[_Checked | str])
