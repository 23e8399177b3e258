"""Opening a proof from a statement that stands by itself."""

import re
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient, first_sentence
from lemmata.envs.coq.outline import DECLARATION, PROOF
from lemmata.envs.coq.sentences import Piece, split_with_period
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goals

_GIVING_UP = re.compile(r"(?:Admitted|Abort)\s*\.")
_ONE_SENTENCE = "the statement must be one sentence; put what precedes it in the header"


class Opened(NamedTuple):
    name: str
    # What a dump has before the first tactic.
    text: str
    goals: Goals


def open_statement(client: CoqClient, header: str, statement: str, clock: Countdown) -> Opened:
    """The header has run."""
    name, pieces = _as_theorem(statement)

    def attempt(sentence: Piece) -> tuple[str, Goals]:
        return sentence.code, client.run_for_goals(sentence.code, clock.left())

    try:
        (code, goals), place = first_sentence(pieces, 0, attempt)
        rest = [each.code for each in pieces[place:] if not _GIVING_UP.fullmatch(each.code)]
        if len(rest) > 1 or not all(map(PROOF.match, rest)):
            raise InputError(_ONE_SENTENCE)
        proof = rest[0] if rest else "Proof."
        # In a section even a bare `Proof` has an effect, through `Default Proof Using`.
        if proof != "Proof." or "Section" in header:
            client.run(proof, clock.left())
        return Opened(name, f"{code}\n{proof}", goals)
    except Rejected as error:
        if error.timed_out:
            raise
        is_several = any(DECLARATION.match(each.bare) for each in pieces[1:])
        raise InputError(_ONE_SENTENCE if is_several else f"statement: {error}") from None


def _as_theorem(text: str) -> tuple[str, list[Piece]]:
    pieces = split_with_period(text)
    if not pieces or not pieces[-1].is_ended:
        raise InputError("the statement is only a comment, or leaves a comment or string open")
    declaration = DECLARATION.match(pieces[0].bare)
    if declaration and declaration[2]:
        return declaration[2], pieces
    proposition = text[pieces[0].start :].removeprefix("Goal" if declaration else "")
    return "goal", split_with_period(f"Theorem goal : {proposition.lstrip()}")
