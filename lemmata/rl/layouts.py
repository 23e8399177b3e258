"""Laying out a model's proof as Lean would take it. Lean reads columns, and models lose them."""

import re

from lemmata.envs.lean.text import lines_of, without_comments
from lemmata.rl.declarations import COMMAND


def with_indented_proofs(code: str) -> str:
    """Lean takes no tactic at column 0."""
    lines, is_command = [], False
    for line, bare in reversed(lines_of(code)):
        if bare.strip():
            is_command = bool(COMMAND.match(bare)) or (is_command and bare.split()[-1] == "in")
        lines.append(line if is_command or not bare.strip() else f"  {line}")
    return "\n".join(reversed(lines))


def rest_from(code: str, start: int) -> str:
    """The rest, in the columns where it was written."""
    return " " * (start - code.rfind("\n", 0, start) - 1) + code[start:]


def bodies(body: str) -> list[str]:
    """What may follow a signature, given a term or tactics, with or without `:=` and `by`."""
    bare = without_comments(body)
    if re.match(r"\s*(?:\||where\b)", bare):
        return [body]
    opening = re.match(r"\s*(:=)?\s*(by\b)?", bare)
    assert opening is not None
    assigns, has_by = opening[1], opening[2]
    rest = rest_from(body, opening.end(2) if has_by else opening.end(1) if assigns else 0)
    as_tactics = [f":= by\n{each}" for each in _layouts(rest)]
    as_written = body if assigns else f":=\n{_indented(lines_of(body))}"
    return [as_written, *as_tactics] if assigns and not has_by else [*as_tactics, as_written]


def _layouts(tactics: str) -> list[str]:
    """A first line often loses its indentation, or stands after `by`, away from the others."""
    lines = lines_of(tactics)
    first = next((n for n, (_, bare) in enumerate(lines) if bare.strip()), 0)
    return [_indented(lines), f"{_indented(lines[: first + 1])}\n{_indented(lines[first + 1 :])}"]


def _indented(lines: list[tuple[str, str]]) -> str:
    """Lean reads columns, so the lines move together, until the leftmost is at column 2."""

    def margin(line: str) -> int:
        return len(line) - len(line.lstrip(" "))

    least = min((margin(line) for line, bare in lines if bare.strip()), default=0)
    return "\n".join(f"  {line[min(least, margin(line)) :]}" for line, _ in lines)
