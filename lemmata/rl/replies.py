"""Finding the code in a model's reply, by its fences and tags."""

import re

from lemmata.envs.lean.text import inert_spans
from lemmata.rl.prose import has_code, unfenced

_FENCE = re.compile(r"`{3,}|^[ ]*~{3,}", re.MULTILINE)
_LANGUAGE = re.compile(
    r"[ ]*(lean(?: ?4)?\b(?:[ ]+(?:\w+=\S|\{).*(?=\n))?|[\w+-]*(?=[ ]*\n))", re.IGNORECASE
)
_LEAN_TAGS = ("lean", "text", "plain", "mathlib")
# A reply has few blocks that matter, and finding a block's end may read all that follows.
_MOST_BLOCKS = 200
_MARKUP = re.compile(r"</?(?:solution|proof|code|lean4?)>|(?:</s>|<[|｜]\S+[|｜]>)\s*$")  # noqa: RUF001


def code_blocks(reply: str) -> list[str]:
    """The pieces that may be Lean, the likeliest last. They may overlap."""
    text = reply.replace("\r\n", "\n").lstrip("\ufeff")
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    if "<answer>" in text:
        text = text.rpartition("<answer>")[2].partition("</answer>")[0]
    text = _MARKUP.sub("\n", text)
    blocks, first = _fenced(text, 0), _closing_fence(text, 0)
    if first is None:
        # In prose, two dashes before a fence begin no comment.
        return blocks + unfenced(text)
    before = text[: first.start()]
    if not has_code(before):
        return blocks or unfenced(before)
    if re.match(r"[ ]*lean", text[first.end() :], re.IGNORECASE):
        return unfenced(before) + blocks
    # A model that continues a prompt's open block begins with code, and its first fence closes.
    continued = _fenced(text, first.end()) + unfenced(before)
    return blocks + continued if len(_FENCE.findall(text)) % 2 else continued + blocks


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
        ends_comment = span.startswith("--") and not text[fence.end() : end].strip()
        if ends_comment and span.count("```") == 1 and not text.count("```", end) % 2:
            return fence
    return None
