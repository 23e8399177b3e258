"""Reading Coq's source as far as its sentences, and finding the theorems among them."""

import re
from functools import lru_cache
from typing import NamedTuple

_MARK = re.compile(r'\(\*|\*\)|"|\.+')
_BLANKS = re.compile(r"\s*")
_SELECTOR = r"(?:all|par|!|\[\s*[\w']+\s*\]|\d+(?:\s*[-,]\s*\d+)*)\s*:(?!=)\s*"
SELECTOR = re.compile(_SELECTOR)
# These end without a period.
BULLET = re.compile(rf"-+|\++|\*+|\}}|(?:{_SELECTOR})?\{{")
_MODIFIERS = r"(?:#\[[^]]*\]\s*|(?:Local|Global|Polymorphic|Monomorphic)\s+)*"
THEOREM = re.compile(
    rf"{_MODIFIERS}(?:Theorem|Lemma|Fact|Remark|Corollary|Proposition|Property|Example)\s+([\w']+)"
)
_OPENING = re.compile(r"(Section|Module)\s+(?:(?:Type|Import|Export)\s+)?([\w']+)(.*)", re.DOTALL)
_PROOF = re.compile(r"Proof\s*\.|Proof\s+(?:using|with)\b")
_ENDING = re.compile(r"(?:Time\s+)?(?:Qed|Defined|Admitted|Abort|Save)\b|Proof\b")


class Sentence(NamedTuple):
    # Without the comments in it.
    code: str
    start: int
    end: int


class Block(NamedTuple):
    """A section or module."""

    name: str
    is_module: bool
    # It must match a signature, so it cannot end early.
    is_constrained: bool


class Outline(NamedTuple):
    """A theorem. Numbers are places among the file's sentences."""

    name: str
    statement: int
    first_tactic: int
    ending: int
    blocks: tuple[Block, ...]


def split(text: str) -> tuple[list[Sentence], str]:
    """The whole sentences, and what follows them unless it is only comments and blanks."""
    sentences: list[Sentence] = []
    position = 0
    while True:
        start = _skip_blanks(text, position)
        bullet = BULLET.match(text, start)
        found = (bullet[0], bullet.end()) if bullet else _sentence(text, start)
        if found is None:
            return sentences, text[start:]
        code, position = found
        sentences.append(Sentence(code, start, position))


@lru_cache(maxsize=32)
def read(text: str) -> tuple[list[Sentence], list[Outline]]:
    """A last sentence that never ends is kept, for Coq to complain of."""
    sentences, rest = split(text)
    if rest:
        sentences.append(Sentence(rest, len(text) - len(rest), len(text)))
    outlines: list[Outline] = []
    blocks: list[Block] = []
    for place, (code, _, _) in enumerate(sentences):
        track_blocks(blocks, code)
        if (theorem := THEOREM.match(code)) and not _has_body(code):
            name = ".".join([*(each.name for each in blocks if each.is_module), theorem[1]])
            following = sentences[place + 1].code if place + 1 < len(sentences) else ""
            first = ending = place + 1 + bool(_PROOF.match(following))
            while ending < len(sentences) and not _ENDING.match(sentences[ending].code):
                ending += 1
            outlines.append(Outline(name, place, first, ending, tuple(blocks)))
    return sentences, outlines


def track_blocks(blocks: list[Block], code: str) -> None:
    if opening := _OPENING.match(code):
        rest = _outside_brackets(opening[3])
        # `with T := U` belongs to a signature; any other `:=` gives the whole module at once.
        if rest.count(":=") <= len(re.findall(r"\bwith\b", rest)):
            blocks.append(Block(opening[2], opening[1] == "Module", ":" in rest))
    elif blocks and re.match(r"End\s", code):
        blocks.pop()


def _has_body(statement: str) -> bool:
    outside = _outside_brackets(statement)
    return statement.startswith("Example") and outside.count(":=") > len(
        re.findall(r"\blet\b", outside)
    )


def _outside_brackets(code: str) -> str:
    while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}", " ", code)) != code:
        code = shorter
    return code


def _skip_blanks(text: str, position: int) -> int:
    while True:
        blanks = _BLANKS.match(text, position)
        position = blanks.end() if blanks else position
        end = _comment_end(text, position) if text.startswith("(*", position) else None
        if end is None:
            return position
        position = end


def _sentence(text: str, start: int) -> tuple[str, int] | None:
    code, copied, position = "", start, start
    while mark := _MARK.search(text, position):
        end: int | None = mark.end()
        if mark[0] == '"':
            end = _string_end(text, mark.end())
        elif mark[0] == "(*":
            end = _comment_end(text, mark.start())
            code, copied = f"{code}{text[copied : mark.start()]} ", end or copied
        elif mark[0] in (".", "...") and not text[mark.end() : mark.end() + 1].strip():
            return code + text[copied : mark.end()], mark.end()
        if end is None:
            return None
        position = end
    return None


def _string_end(text: str, position: int) -> int | None:
    # A doubled quote reads the same as two strings in a row.
    return text.find('"', position) + 1 or None


def _comment_end(text: str, start: int) -> int | None:
    depth, position = 0, start
    while mark := _MARK.search(text, position):
        end = _string_end(text, mark.end()) if mark[0] == '"' else mark.end()
        depth += (mark[0] == "(*") - (mark[0] == "*)")
        if end is None or depth == 0:
            return end
        position = end
    return None
