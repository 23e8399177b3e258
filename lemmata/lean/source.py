"""A Lean file's bytes, and putting text into them while all else stays as it is."""

import codecs
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from lemmata._peano import InputError
from lemmata.lean.place import LINE_WIDTH
from lemmata.logic.files import write_atomically


class Edit(NamedTuple):
    """Its places are bytes of the text as Lean reads it."""

    start: int
    stop: int
    text: str


class Hole(msgspec.Struct):
    """A `sorry`."""

    start: int
    stop: int
    is_tactic: bool


class Edited(NamedTuple):
    path: Path
    before: bytes
    after: bytes

    def write(self, output: Path) -> None:
        """In its own place, the file keeps its links and permissions, and what was typed since."""
        if not (output.exists() and output.samefile(self.path)):
            return write_atomically(output, self.after)
        if output.read_bytes() != self.before:
            raise InputError(f"{output} was changed in the meantime, so it is not overwritten")
        mode = output.stat().st_mode
        write_atomically(output.resolve(), self.after)
        output.chmod(mode)


class Source:
    def __init__(self, path: Path) -> None:
        self._path, self._original = path, path.read_bytes()
        self._mark = codecs.BOM_UTF8 if self._original.startswith(codecs.BOM_UTF8) else b""
        # As Lean reads it.
        self.content = self._original.removeprefix(self._mark).replace(b"\r\n", b"\n")
        try:
            self.text = self.content.decode()
        except UnicodeDecodeError as error:
            line = self.line_at(error.start)
            raise InputError(f"{path}:{line}: Lean reads only UTF-8; save the file so") from None

    def line_at(self, place: int) -> int:
        return self.content.count(b"\n", 0, place) + 1

    def between(self, start: int, stop: int, edits: Iterable[Edit] = ()) -> str:
        parts = []
        for edit in sorted(edits):
            parts += [self.content[start : edit.start].decode(), edit.text]
            start = edit.stop
        return "".join([*parts, self.content[start:stop].decode()])

    def before_in_line(self, place: int) -> str:
        return self.between(self.content.rfind(b"\n", 0, place) + 1, place)

    def margin_at(self, place: int) -> str:
        line = self.before_in_line(place)
        return line[: len(line) - len(line.lstrip(" "))]

    def paragraph_start(self, after: int, start: int) -> int:
        """Where the command at `start` begins, with the lines of comment that lead up to it."""
        gap = self.content[after:start]
        if after == 0 and start == len(gap.partition(b"\n")[0]):
            return 0
        leading = re.search(rb"(?<=\n)(?: *--(?!.*-/).*\n)* *\Z", gap)
        return after + leading.start() if leading else start

    def filling(self, hole: Hole, margin: str | None, proof: str) -> Edit:
        """If the hole is a theorem's whole proof, `margin` is the theorem's."""
        start, stop, before = hole.start, hole.stop, self.before_in_line(hole.start)
        is_bare = margin is not None or ("\n" not in proof and self._is_delimited(hole))
        opening, closing = ("by", "") if is_bare else ("(by", ")")
        opening, closing = ("", "") if hole.is_tactic else (opening, closing)
        inline = f"{opening} {proof}{closing}".lstrip()
        if "\n" not in proof and len(before) + len(inline) <= LINE_WIDTH:
            return Edit(start, stop, inline)
        if margin is None or (hole.is_tactic and not before.strip()):
            column = " " * (len(before) + (len(opening) + 1 if opening else 0))
            return Edit(start, stop, inline.replace("\n", "\n" + column))
        margin = margin if before.strip() else before
        return Edit(start, stop, f"{opening}\n{textwrap.indent(proof, margin + '  ')}")

    def _is_delimited(self, hole: Hole) -> bool:
        """Whether what surrounds the term tells where a `by` block in its place would end."""
        rest = self.content[hole.stop :].partition(b"\n")[0].decode()
        is_opened = re.search(r"(?:[(⟨,]|:=|=>) *\Z", self.before_in_line(hole.start))
        return bool(is_opened and re.match(r" *(?:[)⟩,]|--|\Z)", rest))

    def edited(self, edits: Iterable[Edit]) -> Edited:
        """The file, with new lines ending as most of its own do."""
        body = self._original.removeprefix(self._mark)
        is_windows = 2 * body.count(b"\r\n") > body.count(b"\n")
        # For each pair, the place of the line feed that Lean reads in its stead.
        pairs = [found.start() - n for n, found in enumerate(re.finditer(b"\r\n", body))]
        parts, copied = [self._mark], 0
        for edit in sorted(edits):
            start, stop = (it + sum(pair < it for pair in pairs) for it in (edit.start, edit.stop))
            text = edit.text.replace("\n", "\r\n") if is_windows else edit.text
            parts += [body[copied:start], text.encode()]
            copied = stop
        return Edited(self._path, self._original, b"".join([*parts, body[copied:]]))
