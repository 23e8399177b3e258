"""Writing a finished proof into a file that `coqc` accepts."""

import re
from collections.abc import Sequence

from lemmata.envs.coq.outline import Block, Outline, track_blocks
from lemmata.envs.coq.sentences import Piece, split_source

_OBLIGATION = re.compile(
    r"(?:Time\s+)?(?:Next\s+Obligation|Obligation\s+\d|(?:Solve|Admit)\s+(?:All\s+)?Obligation)"
)


def dump_statement(header: str, opening: str, codes: Sequence[str]) -> str:
    blocks: list[Block] = []
    for piece in split_source(header):
        track_blocks(blocks, piece)
    before = f"{header.rstrip()}\n\n{opening}".lstrip()
    return f"{before}\n{_indented(codes)}Qed.\n{_endings(blocks)}"


def dump_theorem(
    source: str, pieces: Sequence[Piece], theorem: Outline, first_tactic: int, codes: Sequence[str]
) -> str:
    """The file up to the theorem, and as much of the rest as it cannot end without."""
    is_kept = theorem.verdict in ("Defined", "Save")
    ending = pieces[theorem.ending].code if is_kept else "Qed."
    text = f"{source[: pieces[first_tactic - 1].end]}\n{_indented(codes)}{ending}"
    blocks, place = list(theorem.blocks), theorem.ending + 1
    owed = max(_end_of_obligations(pieces, theorem), theorem.outer_ending + 1)
    # A module with a signature can end only once all of its fields are there.
    while place < len(pieces) and (place < owed or any(each.is_constrained for each in blocks)):
        text += source[pieces[place - 1].end : pieces[place].end]
        track_blocks(blocks, pieces[place])
        place += 1
    return f"{text}\n{_endings(blocks)}"


def _end_of_obligations(pieces: Sequence[Piece], theorem: Outline) -> int:
    """The place after those that an earlier `Program` leaves until after the theorem."""
    end, is_solving = 0, False
    for place in range(theorem.ending + 1, len(pieces)):
        bare = pieces[place].bare
        if re.match(r"(?:\w+\s+)?(?:#\[[^]]*\]\s*)*Program\b|#\[[^]]*\bprogram\b", bare):
            break
        if is_solving or _OBLIGATION.match(bare):
            end = place + 1
            is_solving = not re.match(r"(?:Time\s+)?(?:Qed|Defined|Admit|Solve)", bare)
    return end


def _indented(codes: Sequence[str]) -> str:
    # Not line by line, which would change a string of several lines.
    return "".join(f"  {code}\n" for code in codes)


def _endings(blocks: Sequence[Block]) -> str:
    return "".join(f"End {block.name}.\n" for block in reversed(blocks))
