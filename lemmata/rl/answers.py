"""The ways to read a model's code as a proof of the posed theorem.

Nothing here is trusted: it only proposes texts. Lean parses each, finds the theorem in it, and
checks its proof against the posed statement. Where the writing is ambiguous there are several.
"""

import re

from lemmata.envs.lean.text import lines_of, with_plain_blanks, without_comments
from lemmata.rl.declarations import COMMAND, GAP, declarations, has_proof, proof_starts
from lemmata.rl.replies import code_blocks

# The server takes this for the posed theorem's own signature.
_STAND_IN = "example : _"
_MOST_BLOCKS = 6
_HEADER_LINE = re.compile(r"[ ]*(?:(?:public |meta )*import[ ].*|module[ ]*)")


def readings(answer: str, statement: str) -> list[str]:
    """Each is a run of Lean's commands. The likeliest is first."""
    name = next((each.name for each in reversed(declarations(statement))), None)
    blocks = [_without_imports(with_plain_blanks(each)) for each in code_blocks(answer)]
    found: list[str] = []
    for place in _likeliest(blocks, name):
        own = _of_block(blocks[place], name)
        helpers = _helpers(blocks[:place], blocks[place])
        found += own + [f"{helpers}\n{reading}" for reading in own if helpers]
    return list(dict.fromkeys(found))


def _likeliest(blocks: list[str], name: str | None) -> list[int]:
    """The last block that proves the theorem by name replaces all before it. Later ones may
    illustrate it or correct it, so they are tried after it."""
    places = [n for n, block in enumerate(blocks) if without_comments(block).strip()][::-1]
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
    kept: list[str] = []
    seen = {each.name for each in declarations(block)} | {None}
    for other in reversed(earlier):
        names = {each.name for each in declarations(other)}
        if names - seen and not GAP.search(without_comments(other, or_literals=True)):
            kept.append(_as_theorems(other))
            seen |= names
    return "\n".join(reversed(kept))


def _without_imports(code: str) -> str:
    return "\n".join("" if _HEADER_LINE.fullmatch(bare) else line for line, bare in lines_of(code))


def _of_block(code: str, name: str | None) -> list[str]:
    lines = lines_of(code)
    first = next(n for n, (_, bare) in enumerate(lines) if bare.strip())
    if not declarations(code):
        # Commands may precede a bare proof, but these are the ones that end with their line.
        while first < len(lines) - 1 and (
            not lines[first][1].strip() or COMMAND.match(lines[first][1])
        ):
            first += 1
        before, body = ("\n".join(line for line, _ in part) for part in _cut(lines, first))
        return _with_stand_in(before, body)
    repaired = _as_theorems(code)
    found = [code, repaired, _with_indented_proofs(repaired)]
    stated = declarations(repaired)
    chosen = next((each for each in reversed(stated) if each.name == name), stated[-1])
    bare = without_comments(repaired, or_literals=True)
    before = _with_indented_proofs(repaired[: chosen.keyword_start])
    for start in proof_starts(bare, chosen.end):
        found += _with_stand_in(before, _from(repaired, start))
    is_bare_proof = not COMMAND.match(lines[first][1]) and stated[0].start > 0
    return [*found, *_with_stand_in("", code)] if is_bare_proof else found


def _cut(lines: list[tuple[str, str]], place: int) -> list[list[tuple[str, str]]]:
    return [lines[:place], lines[place:]]


def _as_theorems(code: str) -> str:
    """Only Mathlib has `lemma`."""
    lemmas = [each for each in declarations(code) if each.keyword == "lemma"]
    for each in reversed(lemmas):
        start = each.keyword_start
        code = f"{code[:start]}theorem{code[start + len('lemma') :]}"
    return code


def _with_indented_proofs(code: str) -> str:
    """Lean takes no tactic at column 0."""
    lines, is_command = [], False
    for line, bare in reversed(lines_of(code)):
        if bare.strip():
            is_command = bool(COMMAND.match(bare)) or (is_command and bare.split()[-1] == "in")
        lines.append(line if is_command or not bare.strip() else f"  {line}")
    return "\n".join(reversed(lines))


def _from(code: str, start: int) -> str:
    """The rest, in the columns where it was written."""
    return " " * (start - code.rfind("\n", 0, start) - 1) + code[start:]


def _with_stand_in(before: str, rest: str) -> list[str]:
    """`rest` is a proof, and perhaps commands after it."""
    lines = lines_of(rest)
    ends = (n for n, (_, bare) in enumerate(lines) if n and _ends_proof(bare))
    body, after = (
        "\n".join(line for line, _ in part) for part in _cut(lines, next(ends, len(lines)))
    )
    return [f"{before}\n{_STAND_IN}\n{each}\n{after}" for each in _of_body(body)]


def _ends_proof(line: str) -> bool:
    # `#check` is a tactic too, and a definition after `where` may have an attribute.
    return bool(COMMAND.match(line)) and not re.match(r"[ ]+(?:#check|@\[)", line)


def _of_body(body: str) -> list[str]:
    bare = without_comments(body)
    if re.match(r"\s*(?:\||where\b)", bare):
        return [body]
    opening = re.match(r"\s*(:=)?\s*(by\b)?", bare)
    assert opening is not None
    assigns, has_by = opening[1], opening[2]
    rest = _from(body, opening.end(2) if has_by else opening.end(1) if assigns else 0)
    as_tactics = [f":= by\n{each}" for each in _layouts(rest)]
    as_written = body if assigns else f":=\n{_indented(lines_of(body))}"
    return [as_written, *as_tactics] if assigns and not has_by else [*as_tactics, as_written]


def _layouts(tactics: str) -> list[str]:
    """A first line often loses its indentation, or stands after `by`, away from the others."""
    lines = lines_of(tactics)
    first = next((n for n, (_, bare) in enumerate(lines) if bare.strip()), 0)
    return [_indented(lines), "\n".join(map(_indented, _cut(lines, first + 1)))]


def _indented(lines: list[tuple[str, str]]) -> str:
    """Lean reads columns, so the lines move together, until the leftmost is at column 2."""

    def margin(line: str) -> int:
        return len(line) - len(line.lstrip(" "))

    least = min((margin(line) for line, bare in lines if bare.strip()), default=0)
    return "\n".join(f"  {line[min(least, margin(line)) :]}" for line, _ in lines)
