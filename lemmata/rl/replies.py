"""Finding the code in a model's reply, among fences, tags and prose."""

import itertools
import re

from lemmata.envs.lean.text import inert_spans, lines_of

_FENCE = re.compile(r"`{3,}|^[ ]*~{3,}", re.MULTILINE)
_LANGUAGE = re.compile(r"[ ]*(lean(?: ?4)?\b|[\w+-]*(?=[ ]*\n))", re.IGNORECASE)
_LEAN_TAGS = ("lean", "text", "plain", "mathlib")
# A reply has few blocks that matter, and finding a block's end may read all that follows.
_MOST_BLOCKS = 200
_PROSE = re.compile(
    r"""[ ]*(?:
        \#+[ ] | \*\* | >[ ] | -{3,}$ | \$\$ | (?:\d+[.)]|[-*])[ ]+(?:[A-Z][a-z]*[ ]|\*\*|`)
      | (?:QED|Q\.E\.D\.|∎)\s*$
      | [A-Z][a-z']*(?:[,!:]|\.\s*$|[ ].*[.:!?]\s*$|(?:[ ][a-z']+,?){2}\b)
      | .*[^\W\d_]{2}[ ][^\W\d_]+[ ].*[\w)`$*][.:]\s*$
      | .*[。：]\s*$
    )""",  # noqa: RUF001
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?:[\w)`$*][.:!?]|[。：])\s*$")  # noqa: RUF001
_MARKUP = re.compile(r"</?(?:solution|proof|code|lean4?)>|(?:</s>|<[|｜]\S+[|｜]>)\s*$")  # noqa: RUF001
_LABEL = re.compile(r"[\s*]*[A-Z][a-z ]*[a-z]\**:\**[ ]+(?=\S)")


def code_blocks(reply: str) -> list[str]:
    """The pieces that may be Lean, in the order written. Without fences they may overlap."""
    text = reply.replace("\r\n", "\n").lstrip("\ufeff")
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    if "<answer>" in text:
        text = text.rpartition("<answer>")[2].partition("</answer>")[0]
    text = _MARKUP.sub("\n", text)
    first = _closing_fence(text, 0)
    if first is None:
        # In prose, two dashes before a fence begin no comment.
        return [*_fenced(text, 0), *_unfenced(text)]
    blocks = _fenced(text, 0)
    if re.match(r"[ ]*lean", text[first.end() :], re.IGNORECASE):
        return blocks or _unfenced(text[: first.start()])
    # A model that continues a prompt's open block begins with code, and a closing fence.
    continued = _unfenced(text[: first.start()])
    if not any(bare.strip() for _, bare in _code_lines(text[: first.start()])):
        return blocks or continued
    return [*blocks, *_fenced(text, first.end()), *continued]


def _fenced(text: str, position: int) -> list[str]:
    blocks = []
    for _ in range(_MOST_BLOCKS):
        opening = _FENCE.search(text, position)
        if opening is None:
            break
        tag = _LANGUAGE.match(text, opening.end())
        start = tag.end() if tag else opening.end()
        is_lean = tag is None or not tag[1] or tag[1].lower().startswith(_LEAN_TAGS)
        closing = _closing_fence(text, start) if is_lean else _FENCE.search(text, start)
        if is_lean:
            blocks.append(text[start : closing.start() if closing else None])
        position = closing.end() if closing else len(text)
    return [block for block in blocks if block.strip()]


def _closing_fence(text: str, position: int) -> re.Match[str] | None:
    """The first that is in no comment and no string."""
    spans, (start, end) = inert_spans(text, position), (0, 0)
    for fence in _FENCE.finditer(text, position):
        while end <= fence.start():
            start, end = next(spans, (len(text), len(text) + 1))
        if start > fence.start():
            return fence
        # A block may end on a line that has a comment, and a stray quote pairs with one in prose.
        span = text[start:end]
        if span[0] != "/" and "\n" in span and len(_FENCE.findall(span)) % 2:
            return fence
        if span.startswith("--") and span.count("```") == 1 and span.rstrip().endswith("```"):
            return fence
    return None


def _unfenced(text: str) -> list[str]:
    """The whole comes last, as the likeliest: no rule tells all code from prose."""
    if not text.strip():
        return []
    runs = [
        "\n".join(line for line, _ in lines)
        for is_code, lines in itertools.groupby(_labelled(text), lambda each: each[1] is not None)
        if is_code
    ]
    runs = [run for run in runs if run.strip() and not re.fullmatch(r"\s*`[^`]+`\.?\s*", run)]
    quoted = [] if runs else re.findall(r"`([^`]+)`", text)[-1:]
    label = _LABEL.match(text)
    return [*([text[label.end() :]] if label else []), *quoted, *runs, text]


def _code_lines(text: str) -> list[tuple[str, str]]:
    return [(line, bare) for line, bare in _labelled(text) if bare is not None]


def _labelled(text: str) -> list[tuple[str, str | None]]:
    """Each line, with its code, or None if it is prose."""
    lines: list[tuple[str, str | None]] = []
    # Of the code's first line, if the line before is code.
    margin: int | None = None
    is_in_sentence = False
    for line, bare in lines_of(text):
        indent = len(bare) - len(bare.lstrip())
        continues_code = margin is not None and indent > margin
        is_prose = bool(bare.strip()) and not continues_code and bool(_PROSE.match(bare[:500]))
        if is_in_sentence and bare.strip():
            is_prose = is_prose or bool(re.match(r"[ ]*[^\W\d_]+,?[ ]\S+[ ][^:=⊢\[]*$", bare))
            is_prose = is_prose or bool(_SENTENCE_END.search(bare))
        is_in_sentence = (
            is_prose and not _SENTENCE_END.search(bare) and bare.lstrip()[0] not in "#*"
        )
        if is_prose:
            margin = None
        elif bare.strip() and not continues_code:
            margin = indent
        lines.append((line, None if is_prose else bare))
    return lines
