"""The ways to read a model's code as a proof of the posed theorem.

Nothing here is trusted: it only proposes texts. Lean parses each, finds the theorem in it, and
checks its proof against the posed statement. Where the writing is ambiguous there are several.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lemmata.envs.lean.text import lines_of, with_plain_blanks, without_comments
from lemmata.rl.declarations import COMMAND, GAP, declarations, has_proof, proof_starts
from lemmata.rl.layouts import bodies, rest_from, with_indented_proofs
from lemmata.rl.replies import code_blocks

# The server takes this for the posed theorem's own signature.
_STAND_IN = "example : _"
_MOST_BLOCKS = 6
_HEADER_LINE = re.compile(r"[ ]*(?:(?:public |meta )*import[ ].*|module[ ]*)")


class Reading(NamedTuple):
    """A run of Lean's commands."""

    text: str
    # Of the last reading that is none, in case that does not parse.
    is_repair: bool = False


def readings(answer: str, statement: str) -> list[Reading]:
    """The likeliest is first."""
    name = next((each.name for each in reversed(declarations(statement))), None)
    blocks = [_without_imports(with_plain_blanks(each)) for each in code_blocks(answer)]
    blocks = list(dict.fromkeys(reversed(blocks)))[::-1]
    found: list[Reading] = []
    for place in _likeliest(blocks, name):
        own = list(dict.fromkeys(_of_block(blocks[place], name)))
        helpers = _helpers(blocks[:place], blocks[place])
        found += own + [Reading(f"{helpers}\n{text}", flag) for text, flag in own if helpers]
    return found


def _likeliest(blocks: list[str], name: str | None) -> list[int]:
    """The last block that proves the theorem by name replaces all before it. Later ones may
    illustrate it or correct it, so they are tried after it."""
    places = [n for n, block in enumerate(blocks) if without_comments(block).strip()][::-1]
    if len(places) < 2:
        return places
    final = next((n for n in places if _proves(blocks[n], name)), None)
    if final is None:
        return places[:_MOST_BLOCKS]
    # Prose that was not fenced off is part of a block, and its code is another.
    parts = [n for n in places if n < final and blocks[n] in blocks[final]]
    return [final, *parts, *(n for n in places if n > final)][:_MOST_BLOCKS]


def _proves(block: str, name: str | None) -> bool:
    bare = without_comments(block, or_literals=True)
    ends = [each.end for each in declarations(block) if name and each.name == name]
    return bool(ends) and has_proof(bare[ends[-1] :])


def _helpers(earlier: list[str], block: str) -> str:
    """The earlier blocks that declare what no later one does."""
    if not earlier:
        return ""
    kept: list[str] = []
    seen = {each.name for each in declarations(block)} | {None}
    for other in reversed(earlier):
        names = {each.name for each in declarations(other)}
        if names - seen and not GAP.search(without_comments(other, or_literals=True)):
            kept.append(_as_theorems(other))
            seen |= names
    return "\n".join(reversed(kept))


def _without_imports(code: str) -> str:
    if "import" not in code and "module" not in code:
        return code
    return "\n".join("" if _HEADER_LINE.fullmatch(bare) else line for line, bare in lines_of(code))


def _of_block(code: str, name: str | None) -> Iterator[Reading]:
    lines = lines_of(code)
    filled = [n for n, (_, bare) in enumerate(lines) if bare.strip()]
    if not (stated := declarations(code)):
        # Commands may precede a bare proof, but these are the ones that end with their line.
        first = next((n for n in filled if not COMMAND.match(lines[n][1])), filled[-1])
        yield from map(Reading, _with_stand_in(*_cut(lines, first)))
        return
    yield Reading(code)
    repaired = _as_theorems(code)
    for text in (repaired, with_indented_proofs(repaired)):
        if text != code:
            yield Reading(text, is_repair=True)
    stated = stated if repaired == code else declarations(repaired)
    chosen = next((each for each in reversed(stated) if each.name == name), stated[-1])
    bare = without_comments(repaired, or_literals=True)
    before = with_indented_proofs(repaired[: chosen.keyword_start])
    for start in proof_starts(bare, chosen.end):
        # Tactics that lack their `by` may parse as a term.
        has_by = bare[start:].removeprefix(":=").split(maxsplit=1)[:1] == ["by"]
        for text in _with_stand_in(before, rest_from(repaired, start)):
            yield Reading(text, is_repair=has_by)
    if stated[0].start > 0 and not COMMAND.match(lines[filled[0]][1]):
        yield from map(Reading, _with_stand_in("", code))


def _cut(lines: list[tuple[str, str]], place: int) -> list[str]:
    return ["\n".join(line for line, _ in part) for part in (lines[:place], lines[place:])]


def _as_theorems(code: str) -> str:
    """Only Mathlib has `lemma`."""
    stated = declarations(code) if "lemma" in code else []
    for each in reversed([each for each in stated if each.keyword == "lemma"]):
        start = each.keyword_start
        code = f"{code[:start]}theorem{code[start + len('lemma') :]}"
    return code


def _with_stand_in(before: str, rest: str) -> list[str]:
    """`rest` is a proof, and perhaps commands after it."""
    lines = lines_of(rest)
    ends = (n for n, (_, bare) in enumerate(lines) if n and _ends_proof(bare))
    body, after = _cut(lines, next(ends, len(lines)))
    return [f"{before}\n{_STAND_IN}\n{each}\n{after}" for each in bodies(body)]


def _ends_proof(line: str) -> bool:
    # `#check` is a tactic too, and a definition after `where` may have an attribute.
    return bool(COMMAND.match(line)) and not re.match(r"[ ]+(?:#check|@\[)", line)
