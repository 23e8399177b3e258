"""Opening a proof from a statement that stands by itself."""

import re

from lemmata._peano import InputError
from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient, Status, first_sentence
from lemmata.envs.coq.outline import DECLARATION, PROOF
from lemmata.envs.coq.sentences import Piece, split_with_period
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goals

_GIVING_UP = re.compile(r"(?:Admitted|Abort)\s*\.")
_ONE_SENTENCE = "the statement must be one sentence; put what precedes it in the header"


def open_statement(client: CoqClient, text: str, clock: Countdown) -> tuple[str, Status, Goals]:
    """Also gives the sentences that ran, as a dump has them."""
    pieces = _as_theorem(text)

    def attempt(sentence: Piece) -> tuple[str, Status]:
        return sentence.code, client.run(sentence.code, clock.left())

    try:
        (code, status), place = first_sentence(pieces, 0, attempt)
        rest = [each.code for each in pieces[place:] if not _GIVING_UP.fullmatch(each.code)]
        if len(rest) > 1 or not all(map(PROOF.match, rest)):
            raise InputError(_ONE_SENTENCE)
        # It is not idle: `Default Proof Using` takes effect there.
        proof = rest[0] if rest else "Proof."
        return f"{code}\n{proof}", status, client.run_for_goals(proof, clock.left())
    except Rejected as error:
        if error.timed_out:
            raise
        is_several = any(DECLARATION.match(each.bare) for each in pieces[1:])
        raise InputError(_ONE_SENTENCE if is_several else f"statement: {error}") from None


def _as_theorem(text: str) -> list[Piece]:
    pieces = split_with_period(text)
    if not pieces or not pieces[-1].is_ended:
        raise InputError("the statement is only a comment, or leaves a comment or string open")
    declaration = DECLARATION.match(pieces[0].bare)
    if declaration and declaration[2]:
        return pieces
    proposition = text[pieces[0].start :].removeprefix("Goal" if declaration else "")
    return split_with_period(f"Theorem goal : {proposition.lstrip()}")
