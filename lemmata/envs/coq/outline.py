"""Finding the theorems, sections and modules of a Coq file."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lemmata.envs.coq.sentences import NAME, Piece, split_source

THEOREM_KINDS = ("Theorem", "Lemma", "Fact", "Remark", "Corollary", "Proposition", "Property")
_PREFIX = (
    r'(?:#\[[^]]*\]\s*|Redirect\s*"+\s*|'
    r"(?:Time|Timeout\s+\d+|Local|Global|Program|Polymorphic|Monomorphic)\b\s*)*"
)
_KINDS = "|".join([*THEOREM_KINDS, "Example", "Definition", "Instance", "Fixpoint", "CoFixpoint"])
DECLARATION = re.compile(rf"{_PREFIX}(?:({_KINDS})\s+({NAME})|(Goal)\b(?!'))")
# What may stand between a statement and its first tactic.
PROOF = re.compile(r"Proof\s*(?:\.\Z|(?:using|with|Mode)\b(?!'))")
_ENDING = re.compile(
    rf"{_PREFIX}(?:(Qed|Defined|Admitted|Abort|Save)(?:\s+({NAME}))?\s*\.\Z|Proof\b(?!'))"
)
_OPENING = re.compile(
    rf"{_PREFIX}(Section|Module)\s+(?:(?:Type|Import|Export)\b(?!')\s*(?:-?\s*\([^)]*\)\s*)?)?"
    rf"({NAME})(.*)",
    re.DOTALL,
)
_CLOSING = re.compile(rf"{_PREFIX}End\s+({NAME})")


class Block(NamedTuple):
    """A section or module."""

    name: str
    is_module: bool
    # It must match a signature, so it cannot end early.
    is_constrained: bool


class Outline(NamedTuple):
    """A theorem. Numbers are places among the file's pieces."""

    name: str
    statement: int
    # The number of pieces, if the proof never ends.
    ending: int
    # The word that ends it, such as `Qed`; empty for a proof by a term, or one that never ends.
    verdict: str
    blocks: tuple[Block, ...]
    # Of the outermost proof that it is nested in, if any.
    outer_ending: int = 0


@dataclass
class _Proof:
    kind: str
    names: list[str]
    outline: Outline

    @property
    def is_theorem(self) -> bool:
        """Of what ends in `Qed` only the statement matters, whatever it is called."""
        if self.kind == "Goal":
            return self.outline.verdict != "Abort"
        return self.kind in (*THEOREM_KINDS, "Example") or self.outline.verdict == "Qed"


@lru_cache(maxsize=32)
def outline_source(source: str) -> list[Outline]:
    return outline(source, split_source(source))


def outline(source: str, pieces: Sequence[Piece]) -> list[Outline]:
    found: list[Outline] = []
    goals: Counter[str] = Counter()
    for proof in _proofs(pieces):
        if not proof.is_theorem:
            continue
        path = "".join(f"{each.name}." for each in proof.outline.blocks if each.is_module)
        if not proof.names:
            proof.names = [f"Unnamed_thm{goals[path] - 1 if goals[path] else ''}"]
            goals[path] += 1
        found += [proof.outline._replace(name=path + name) for name in proof.names]
    # A name can be used again after `Abort`, and then means the last.
    last = {each.name: each for each in found}

    def with_line(each: Outline) -> Outline:
        line = source.count("\n", 0, pieces[each.statement].start) + 1
        return each._replace(name=f"{each.name}@{line}")

    return [each if last[each.name] is each else with_line(each) for each in found]


def track_blocks(blocks: list[Block], piece: Piece) -> None:
    if opening := _OPENING.match(piece.bare):
        rest = _outside_brackets(opening[3])
        # `with T := U` belongs to a signature, and `let` to a term in it. Any other `:=` gives
        # the whole module at once.
        if rest.count(":=") <= len(re.findall(r"\bwith\s+(?:Definition|Module)\b|\blet\b", rest)):
            blocks.append(Block(opening[2], opening[1] == "Module", ":" in rest))
    elif blocks and _CLOSING.match(piece.bare):
        blocks.pop()


def _proofs(pieces: Sequence[Piece]) -> list[_Proof]:
    proofs: list[_Proof] = []
    # Indices into `proofs`, which can be nested.
    unfinished: list[int] = []
    blocks: list[Block] = []
    for place, (piece, following) in enumerate(itertools.zip_longest(pieces, pieces[1:])):
        if declaration := DECLARATION.match(piece.bare):
            kind, name = declaration[1] or declaration[3], declaration[2]
            if _opens_proof(kind, piece.bare, following.bare if following else ""):
                names = [name, *_mutual_names(piece.bare)] if name else []
                unfinished.append(len(proofs))
                proofs.append(
                    _Proof(kind, names, Outline("", place, len(pieces), "", tuple(blocks)))
                )
        elif unfinished and (ending := _ending(piece.bare)):
            index = unfinished.pop()
            proof = proofs[index]
            proof.outline = proof.outline._replace(ending=place, verdict=ending[1] or "")
            for inner in proofs[index + 1 :]:
                inner.outline = inner.outline._replace(outer_ending=place)
            if ending[2] and ending[1] != "Abort":
                proof.names[:1] = [ending[2]]
        else:
            track_blocks(blocks, piece)
    return proofs


def _ending(bare: str) -> re.Match[str] | None:
    return None if PROOF.match(bare) else _ENDING.match(bare)


def _opens_proof(kind: str, statement: str, following: str) -> bool:
    if kind in (*THEOREM_KINDS, "Goal") or not re.search(r":=|\b[Pp]rogram\b", statement):
        return True
    # A `:=` may start a body or belong to a notation, and `Program` may leave obligations in place
    # of a proof. What follows tells, since commands are capitalised.
    return bool(_ENDING.match(following) or re.match(r"[^A-Z#]", following))


def _mutual_names(statement: str) -> list[str]:
    """`b`, in `Lemma a : A with b : B`."""
    if "with" not in statement:
        return []
    return re.findall(rf"\bwith\s+({NAME})[^:,]*:(?!=)", _outside_brackets(statement))


def _outside_brackets(code: str) -> str:
    innermost = r"\([^()]*\)|\{[^{}]*\}|\bmatch\b(?:(?!\bmatch\b).)*?\bend\b"
    while (shorter := re.sub(innermost, " ", code, flags=re.DOTALL)) != code:
        code = shorter
    return code
