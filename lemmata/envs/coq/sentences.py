"""Cutting Coq's source wherever a sentence may end.

A notation can hold a period, as in `a +. b` or `λ x . t`, and only Coq's parser knows where one
does. So the cuts made here give pieces, and a sentence is one piece or several in a row.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

NAME = r"[A-Za-z0-9_'\x80-\U0010ffff]+"
SELECTOR = rf"(?:all|par|!|\[\s*{NAME}\s*\]|\d+(?:\s*[-,]\s*\d+)*)\s*:(?!=)\s*"
# These may stand before any sentence.
CONTROLS = r"(?:(?:Time|Fail|Succeed|Timeout\s+\d+)\b(?!')\s*)*"

# It stands for the characters of a comment. Python takes it for white space, and Coq's lexer does
# not end a sentence before either.
_COMMENT = "\x1f"
_MARK = re.compile(r'\(\*|\*\)|"[^"]*"?')
_GAP = re.compile(rf"[ \t\r\n{_COMMENT}]*")
_BULLET = re.compile(rf"-+|\++|\*+|{CONTROLS}(?:\}}|(?:{SELECTOR})?\{{)")
# Two periods are an ellipsis, unless the first can be the end of a symbol.
_END = re.compile(r"(?:(?<!\.)\.|\.{3,}|(?<![\s.])\.\.(?!\s*[])|]))(?![^ \t\r\n])")


class Piece(NamedTuple):
    # With a blank for each comment.
    code: str
    # Likewise, and with nothing in its strings.
    bare: str
    start: int
    end: int
    # False for a last piece that lacks its period, or the end of a comment or string.
    is_ended: bool = True


def split(text: str) -> list[Piece]:
    masked, pieces, position = _masked(text), [], 0
    while (start := _after_gap(masked, position)) < len(text):
        end = _BULLET.match(masked, start) or _END.search(masked, start)
        position = end.end() if end else len(text)
        code, bare = text[start:position], masked[start:position]
        if _COMMENT in bare:
            kept = list(re.finditer(f"[^{_COMMENT}]+", bare))
            code = " ".join(code[each.start() : each.end()] for each in kept)
            bare = " ".join(each[0] for each in kept)
        pieces.append(Piece(code, bare, start, position, end is not None))
    return pieces


split_source = lru_cache(maxsize=32)(split)


def split_with_period(text: str) -> list[Piece]:
    """For a text whose last period is optional."""
    pieces = split(text)
    if pieces and not pieces[-1].is_ended:
        # After a symbol, the period could become part of it.
        is_word = re.search(r"""[\w')\]"]\s*\Z""", pieces[-1].code)
        return split(text.rstrip(" \t\r\n") + ("." if is_word else " ."))
    return pieces


def joined(pieces: Sequence[Piece]) -> Piece:
    whole = pieces[0]
    for piece in pieces[1:]:
        gap = " " * (piece.start > whole.end)
        code, bare = whole.code + gap + piece.code, whole.bare + gap + piece.bare
        whole = Piece(code, bare, whole.start, piece.end, piece.is_ended)
    return whole


def is_bullet(code: str) -> bool:
    """Or a brace: the sentences that end without a period."""
    return _BULLET.fullmatch(code) is not None


def _after_gap(masked: str, position: int) -> int:
    gap = _GAP.match(masked, position)
    return gap.end() if gap else position


def _masked(text: str) -> str:
    """Of the same length, with comments and strings filled in. One left open hides all the rest."""
    parts: list[str] = []
    depth = copied = 0
    # A doubled quote reads the same as two strings in a row. Comments respect strings too.
    for mark in _MARK.finditer(text):
        if not depth and mark[0] != "*)":
            parts.append(text[copied : mark.start()])
            copied = mark.start()
        if mark[0] == "(*":
            depth += 1
        elif mark[0] == "*)" and depth:
            depth -= 1
            if not depth:
                parts.append(_COMMENT * (mark.end() - copied))
                copied = mark.end()
        elif mark[0] != "*)" and not depth:
            parts.append('"' * len(mark[0]))
            copied = mark.end()
    parts.append('"' * (len(text) - copied) if depth else text[copied:])
    return "".join(parts)
