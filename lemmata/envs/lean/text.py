"""The little that is read of Lean's source before Lean sees it."""

import re
import textwrap

_COMMENT_MARK = re.compile(r'/-|-/|--|"(?:[^"\\\n]|\\.)*"')
_KEYWORD = re.compile(r"(?<![\w.'])(theorem|lemma|example)(?![\w.'])")
# The start of a line that states a theorem, with the theorem's name if it has one.
DECLARATION = re.compile(
    r"^[ ]*(?:@\[[^]\n]*\][ ]*)?(?:(?:private|protected|public|nonrec)[ ]+)*"
    r"(?:(?:theorem|lemma)\s+([^\s(\[{:⦃]+)|example(?=\s*[(\[{:⦃]))",
    re.MULTILINE,
)


def without_comments(text: str) -> str:
    """Comments become blanks, so all else keeps its line and column."""
    parts, copied, position, depth = [], 0, 0, 0
    while mark := _COMMENT_MARK.search(text, position):
        position, start = mark.end(), mark.start()
        if mark[0].startswith('"') or (mark[0] == "--" and depth):
            position = start + 1 if depth else position
            continue
        if not depth:
            if mark[0] == "-/":
                continue
            parts.append(text[copied:start])
            copied = start
        if mark[0] == "--":
            position = text.find("\n", start) % (len(text) + 1)
        depth += (mark[0] == "/-") - (mark[0] == "-/")
        if not depth:
            parts.append(re.sub(r"[^\n]", " ", text[copied:position]))
            copied = position
    return "".join(parts) + text[copied:]


def as_theorem(statement: str) -> str:
    """An `example` or a bare proposition gets a name."""
    keyword = _KEYWORD.search(without_comments(statement))
    if keyword is None:
        return f"theorem goal : {statement.strip()}"
    if keyword[0] == "example":
        return f"{statement[: keyword.start()]}theorem goal{statement[keyword.end() :]}"
    return statement


def laid_out(code: str) -> str:
    """Lean reads columns, so all lines move left together."""
    return textwrap.dedent(code.replace("\r\n", "\n").expandtabs(2)).strip("\n").rstrip()
