"""Making an agent's text into sentences that can only be tactics."""

import re
import textwrap
from collections.abc import Iterator

from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient, Unparsed, first_sentence
from lemmata.envs.coq.sentences import CONTROLS, SELECTOR, Piece, is_bullet, split_with_period
from lemmata.envs.process import Countdown

# The only commands that a step may hold. Like bullets, they just move the focus.
_FOCUSING = re.compile(rf"{CONTROLS}(?:Unshelve|Focus(?:\s+\d+)?|Unfocus|Unfocused)\s*\.")
_TACTIC = re.compile(
    rf"({CONTROLS}(?:{SELECTOR})?(?:Info\s+\d+\s*|infoH\s+)?)(.*?)(\.\.\.|\.)", re.S
)


def sentences_of(client: CoqClient, step: str, clock: Countdown) -> Iterator[tuple[str, str]]:
    """Each as it is written and as it is sent. Run one before asking for the next."""
    pieces, place = split_with_period(step), 0
    if not pieces or not pieces[-1].is_ended:
        raise Rejected("expected a tactic, with all of its comments and strings closed")
    # The last period may turn out to belong to a notation.
    count, end = len(pieces), pieces[-1].end
    pieces.append(Piece(".", ".", end + 1, end + 2))
    while place < count:
        both, place = first_sentence(pieces, place, lambda each: _guarded(client, each, clock))
        yield both


def _guarded(client: CoqClient, sentence: Piece, clock: Countdown) -> tuple[str, str]:
    """In brackets only a tactic parses, so no command can run, whatever it is called.

    The dump has no brackets, so Coq must read the sentence as that same tactic without them.
    """
    code = sentence.code
    if is_bullet(code) or _FOCUSING.fullmatch(code):
        return code, code
    as_written = client.parse(code, clock.left())
    parts = _TACTIC.fullmatch(code)
    if parts is None:
        raise Rejected("expected a period at the end of the tactic")
    prefix, body, period = parts.groups()
    bracketed = f"{prefix}( {body} ){period}"
    # Coq's commands start with a capital or an attribute.
    if re.match("[A-Z#]", body) and not _reads_as(client, bracketed, as_written, clock):
        command = textwrap.shorten(code.removesuffix("."), 60, placeholder=" …")
        raise Rejected(f"`{command}` is a command, and a step must be a tactic")
    return code, bracketed


def _reads_as(client: CoqClient, code: str, markup: str | None, clock: Countdown) -> bool:
    try:
        return client.parse(code, clock.left()) == markup
    except Unparsed:
        return False
