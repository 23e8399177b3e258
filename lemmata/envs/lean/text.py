"""Lean's comments and literals: the little that is read of a text before Lean sees it."""

import re
from collections.abc import Iterator

_OPENING = re.compile(
    r"""--[^\n]*|/-|(?<![\w.'])r(?P<hashes>\#*)"(?s:.*?)"(?P=hashes)|"(?:[^"\\]|\\(?s:.))*+"
    |(?<![\w'!?)\]])'(?:[^'\\\n]|\\.)'|«[^»\n]*»""",
    re.VERBOSE,
)
# Most proofs have none, and this is far quicker to search for.
_ANY_OPENING = re.compile(r"[-\"'«]")
_NESTING = re.compile(r"/-|-/")


def inert_spans(text: str, position: int = 0) -> Iterator[tuple[int, int]]:
    """Where the comments and literals are. One that is never closed counts as none."""
    may_close = True
    while found := _OPENING.search(text, position):
        position = found.end()
        if found[0] == "/-":
            end = _comment_end(text, found.start()) if may_close else None
            # Searching again from each later opening would take quadratic time.
            may_close = end is not None
            if end is None:
                continue
            position = end
        yield found.start(), position


def _comment_end(text: str, start: int) -> int | None:
    depth = 0
    for mark in _NESTING.finditer(text, start):
        depth += 1 if mark[0] == "/-" else -1
        if not depth:
            return mark.end()
    return None


def without_comments(text: str, *, or_literals: bool = False) -> str:
    """Comments become blanks, and literals underscores, so all else keeps its line and column."""
    if not _ANY_OPENING.search(text):
        return text
    parts, copied = [], 0
    for start, end in inert_spans(text):
        if text[start] in "-/":
            parts += [text[copied:start], re.sub(r"[^\n]", " ", text[start:end])]
            copied = end
        elif or_literals:
            # Its line breaks go too: a line that begins within a string is none of Lean's.
            parts += [text[copied:start], "_" * (end - start)]
            copied = end
    return "".join(parts) + text[copied:]


def lines_of(text: str) -> list[tuple[str, str]]:
    """Each as written, and without comments or literals. A string does not end a line."""
    plain = without_comments(text, or_literals=True)
    if plain == text:
        return [(line, line) for line in text.split("\n")]
    lines, start = [], 0
    for bare in plain.split("\n"):
        lines.append((text[start : start + len(bare)], bare))
        start += len(bare) + 1
    return lines


def with_plain_blanks(code: str) -> str:
    """Lean takes no tab and no hard space outside of a literal."""
    code = code.replace("\r\n", "\n")
    if "\t" not in code and "\xa0" not in code:
        return code
    pairs = zip(code, without_comments(code, or_literals=True), strict=True)
    return "".join({"\t": "  ", "\xa0": " "}.get(bare, written) for written, bare in pairs)
