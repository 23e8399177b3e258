"""Finding the proof in what a model wrote.

Nothing here is trusted: it only proposes texts, and Lean parses each as a proof of the posed
statement and as nothing else. Where the writing is ambiguous there are several.
"""

import re
import textwrap

from lemmata.envs.lean.text import DECLARATION, laid_out, without_comments

_FENCE = re.compile(r"`{3,}|^[ ]*~{3,}", re.MULTILINE)
_LANGUAGE = re.compile(r"[ ]*(lean(?: ?4)?\b|[\w+-]*(?=[ ]*\n))", re.IGNORECASE)
# A heading, or a line that starts as only English does.
_PROSE = re.compile(
    r"[ ]*(?:#+ |\*\*|(?:QED|Q\.E\.D\.|∎)\s*$|[A-Z][a-z']*[,!:]|[A-Z][a-z']* [^\n]*[.:!?]\s*$)"
)
_COMMAND = re.compile(
    r"[ ]*(?:#[a-z]|@\[|(?:axiom|theorem|lemma|def|abbrev|opaque|instance|unsafe|macro|macro_rules"
    r"|elab|elab_rules|syntax|notation|attribute|variable|run_cmd|local|private)\s)"
)
_ATTRIBUTE = re.compile(r"[ ]*@\[[^]]*\][ ]*")
_CLOSING = re.compile(r"\s*$|(?:end|#check|#print)\b")
_STATEMENT_MARK = re.compile(r"[(\[{⟨⦃]|[)\]}⟩⦄]|:=|\b(?:let|have)I?\b|^[ ]*\|.*=>", re.MULTILINE)


class Unreadable(ValueError):
    """The answer is no proof, whatever Lean would say."""


def readings(answer: str, header: str, statement: str) -> list[str]:
    """Each is what may follow a theorem's signature. The likeliest is first."""
    posed = DECLARATION.search(without_comments(statement))
    name = posed and posed[1]
    code = _without_closing(_code(answer, name))
    bare = without_comments(code)
    if not bare.strip():
        raise Unreadable("the answer holds no proof")
    restated = list(DECLARATION.finditer(bare))
    if not restated:
        return _of_body(code)
    chosen = next((each for each in reversed(restated) if each[1] == name), restated[-1])
    given = {line.strip() for line in without_comments(f"{header}\n{statement}").split("\n")}
    for line in bare[: chosen.start()].split("\n"):
        if _COMMAND.match(line) and not _ATTRIBUTE.fullmatch(line) and line.strip() not in given:
            raise Unreadable(f"an answer may hold one proof and nothing else: {line.strip()[:80]}")
    found = [
        reading
        for start in _proof_starts(bare, chosen.end())
        for reading in _of_body(_from(code, start))
    ]
    if not found:
        raise Unreadable("the answer states a theorem without a proof")
    return found


def _code(answer: str, name: str | None) -> str:
    text = answer.replace("\r\n", "\n").expandtabs(2).replace("\xa0", " ").lstrip("\ufeff")
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    if "<answer>" in text:
        text = text.rpartition("<answer>")[2].partition("</answer>")[0]
    parts = _FENCE.split(text)
    if len(parts) == 1:
        return _without_prose(text)
    # A model that continues a prompt's open block writes only the closing fence.
    if (
        len(parts) == 2
        and _without_prose(parts[0]).strip()
        and not _without_prose(parts[1]).strip()
    ):
        return parts[0]
    blocks = []
    for block in parts[1::2]:
        tag = _LANGUAGE.match(block)
        if tag is None or not tag[1] or tag[1].lower().startswith("lean"):
            blocks.append(block[tag.end() :] if tag else block)
    blocks = [each for each in blocks if _without_closing(each).strip()] or [""]
    names = [[each[1] for each in DECLARATION.finditer(without_comments(b))] for b in blocks]
    # A last block that states something else shows the theorem in use.
    fitting = (b for b, n in zip(blocks[::-1], names[::-1], strict=True) if name in n or not n)
    return next(fitting, blocks[-1])


def _without_prose(text: str) -> str:
    lines = text.split("\n")
    is_prose = [bool(_PROSE.match(line)) for line in without_comments(text).split("\n")]
    # The proof is the last run of lines that are not prose.
    end = max(
        (n + 1 for n, line in enumerate(lines) if line.strip() and not is_prose[n]), default=0
    )
    start = max((n + 1 for n in range(end) if is_prose[n]), default=0)
    code = "\n".join(lines[start:end])
    if not code or re.fullmatch(r"\s*`[^`]+`\s*", code):
        quoted = re.findall(r"`([^`]+)`", code or text)
        return str(quoted[-1]) if quoted else ""
    return code


def _without_closing(code: str) -> str:
    """What may follow a proof in a file, and does nothing for it."""
    lines = code.split("\n")
    while lines and _CLOSING.match(lines[-1]):
        lines.pop()
    return "\n".join(lines)


def _proof_starts(bare: str, position: int) -> list[int]:
    """A statement may hold `:=` itself: in brackets, or once for each `let`."""
    starts: list[int] = []
    depth = bindings = 0
    for mark in _STATEMENT_MARK.finditer(bare, position):
        token = mark[0]
        depth += (token in "([{⟨⦃") - (token in ")]}⟩⦄")
        if depth == 0 and token == ":=":
            if not bindings:
                return [mark.start(), *starts]
            bindings -= 1
        elif depth == 0 and token.endswith("=>"):
            starts = starts or [mark.start()]
        elif depth == 0:
            bindings += token.isalpha()
    return starts


def _from(code: str, start: int) -> str:
    """The rest, in the columns where it was written."""
    return " " * (start - code.rfind("\n", 0, start) - 1) + code[start:]


def _of_body(body: str) -> list[str]:
    bare = without_comments(body)
    if bare.lstrip().startswith("|"):
        return [body]
    opening = re.match(r"\s*(:=)?\s*(by\b)?", bare)
    assert opening is not None
    assigns, has_by = opening[1], opening[2]
    rest = _from(body, opening.end(2) if has_by else opening.end(1) if assigns else 0)
    as_tactics = [f":= by\n{textwrap.indent(each, '  ')}" for each in _layouts(rest)]
    as_written = body if assigns else f":=\n{textwrap.indent(body, '  ')}"
    ordered = [as_written, *as_tactics] if assigns and not has_by else [*as_tactics, as_written]
    return list(dict.fromkeys(ordered))


def _layouts(tactics: str) -> list[str]:
    """A first line often loses its indentation, or stands after `by`, away from the others."""
    first, _, others = tactics.strip().partition("\n")
    return [laid_out(tactics), f"{first}\n{laid_out(others)}".rstrip()]
