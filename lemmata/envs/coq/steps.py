"""Running an agent's text as tactics, and never as commands."""

import re
import textwrap

from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient, Unparsed, first_sentence
from lemmata.envs.coq.document import Document
from lemmata.envs.coq.sentences import CONTROLS, SELECTOR, Piece, is_bullet, split_with_period
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goals

# The only commands that a step may hold. Like bullets, they just move the focus.
_FOCUSING = re.compile(rf"{CONTROLS}(?:Unshelve|Focus(?:\s+\d+)?|Unfocus|Unfocused)\s*\.")
# Coq's own commands start with a capital or an attribute, and no second sentence fits before the
# only final period. So most tactics need no guard, which would cost another call to Coq.
_PLAIN = re.compile(rf"(?!{SELECTOR})[a-z(](?:[^.]|\.(?=\w))*\.")
_TACTIC = re.compile(
    rf"({CONTROLS}(?:{SELECTOR})?(?:Info\s+\d+\s*|infoH\s+)?)(.*?)(\.\.\.|\.)", re.DOTALL
)


def run_tactics(document: Document, text: str, clock: Countdown) -> tuple[list[str], Goals]:
    """Gives its sentences as a dump has them, and the goals after the last."""
    pieces = split_with_period(text)
    if not pieces or not pieces[-1].is_ended:
        raise Rejected("expected a tactic, with all of its comments and strings closed")
    # A spare period, since the last one may turn out to belong to a notation.
    count, end = len(pieces), pieces[-1].end
    pieces.append(Piece(".", ".", end + 1, end + 2))

    def attempt(sentence: Piece) -> tuple[str, Goals]:
        code, client = sentence.code, document.client
        is_plain = _PLAIN.fullmatch(code) and not document.loaded.has_foreign_plugin
        guarded = code if is_plain else _guarded(client, code, clock)
        return code, client.run_for_goals(guarded, clock.left())

    codes, place = [], 0
    while place < count:
        (code, goals), place = first_sentence(pieces, place, attempt)
        codes.append(code)
    return codes, goals


def _guarded(client: CoqClient, code: str, clock: Countdown) -> str:
    """In brackets only a tactic parses, so no command can run, whatever it is called.

    The dump has no brackets, so Coq must read the sentence as that same tactic without them.
    """
    if is_bullet(code) or _FOCUSING.fullmatch(code):
        return code
    as_written = client.parse(code, clock.left())
    parts = _TACTIC.fullmatch(code)
    if parts is None:
        raise Rejected("expected a period at the end of the tactic")
    prefix, body, period = parts.groups()
    bracketed = f"{prefix}( {body} ){period}"
    if re.match("[A-Z#]", body) and not _reads_as(client, bracketed, as_written, clock):
        command = textwrap.shorten(code.removesuffix("."), 60, placeholder=" …")
        raise Rejected(f"`{command}` is a command, and a step must be a tactic")
    return bracketed


def _reads_as(client: CoqClient, code: str, markup: str | None, clock: Countdown) -> bool:
    try:
        return client.parse(code, clock.left()) == markup
    except Unparsed:
        return False
