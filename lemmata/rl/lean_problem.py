"""One problem, in any of miniF2F's layouts, and the prompt that poses it."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from lemmata._peano import InputError
from lemmata.envs.lean.text import without_comments
from lemmata.envs.texts import require_text
from lemmata.rl.declarations import declarations
from lemmata.rl.posed import posed_span

_SPLIT_SPELLINGS = {"validation": "valid", "val": "valid", "dev": "valid"}
_IMPORT = re.compile(r"^import .*\n?", re.MULTILINE)
_MODIFIER_LINE = re.compile(
    r"\s*(?:@\[[^]]*\]\s*)?"
    r"(?:(?:private|protected|public|noncomputable|nonrec|local|scoped)\b\s*)*"
)
_COMMAND_BEFORE_IN = re.compile(
    r"(?!in\b)\S|\s*(?:open|set_option|attribute|variable|include|omit|seal|unseal)\b"
)
_UNFINISHED = re.compile(r"(?::=\s*(?:by\b\s*)?(?:sorry\s*)?)?$")
_INSTRUCTION = "Prove this theorem in Lean 4. Give the whole proof in one ```lean code block."

Row = Mapping[str, Any]


@dataclass(frozen=True)
class LeanProblem:
    name: str
    # It may end before its proof, in `:= by`, or in `sorry`.
    formal_statement: str
    header: str = ""
    split: str | None = None
    # The problem in words, as a comment.
    informal_prefix: str = ""
    difficulty: str | None = None
    # A reference proof. No prompt shows it.
    proof: str | None = None

    def __post_init__(self) -> None:
        for name in ("name", "formal_statement", "header", "informal_prefix"):
            require_text(f"`{name}`", getattr(self, name))
        if not self.formal_statement.strip():
            raise InputError("`formal_statement` is empty")

    @classmethod
    def from_row(cls, row: Row, name: str = "unnamed", split: str | None = None) -> Self:
        """`name` and `split` serve if the row has none."""
        if row.get("formal_statement") is None:
            raise InputError(f"a problem needs `formal_statement`, and this has {list(row)}")
        names = (str(row[key]) for key in ("name", "id") if row.get(key) not in (None, ""))
        words = row.get("informal_stmt") or row.get("informal_statement")
        comment = (
            f"/-- {str(words).replace('-/', '- /').replace('/-', '/ -')} -/\n" if words else ""
        )
        split, difficulty, proof = (
            row.get("split") or split,
            row.get("difficulty"),
            row.get("proof"),
        )
        if not isinstance(proof, str | None):
            raise InputError(f"`proof` must be a text, not {proof!r}")
        return cls(
            name=next(names, name),
            formal_statement=row["formal_statement"],
            header=row.get("header") or "",
            split=None if split is None else split_name(split),
            informal_prefix=row.get("informal_prefix") or comment,
            difficulty=None if difficulty is None else str(difficulty),
            proof=proof,
        )

    def to_row(self) -> dict[str, Any]:
        """For a TRL data set: its fields, and its messages as `prompt`."""
        return {**asdict(self), "prompt": self.messages()}

    def messages(self) -> list[dict[str, str]]:
        header, statement = self.parts()
        statement = _UNFINISHED.sub("", statement.strip(), count=1).rstrip()
        comment = "" if self.informal_prefix.strip() in statement else self.informal_prefix.strip()
        code = "\n".join(filter(None, [header.strip(), comment, f"{statement} := by"]))
        return [{"role": "user", "content": f"{_INSTRUCTION}\n\n```lean\n{code}\n```"}]

    def parts(self) -> tuple[str, str]:
        """The header and the theorem. Some copies put imports and definitions in the statement."""
        header, text = (each.replace("\r\n", "\n") for each in (self.header, self.formal_statement))
        bare = without_comments(text, or_literals=True)
        start, end = posed_span(text, self.name)
        text, lines = text[:end], _without_modifiers(bare[:start].split("\n"))
        if not lines:
            return header, text
        cut = len("\n".join(lines))
        whole = f"{header}\n{text[:cut]}\n"
        imports = dict.fromkeys(line.strip() for line in _IMPORT.findall(whole))
        return "\n".join([*imports, _IMPORT.sub("", whole).strip()]), text[cut:].lstrip("\n")


def _without_modifiers(lines: list[str]) -> list[str]:
    """Modifiers, and commands that end in `in`, belong to the theorem that follows them."""
    is_within_command = False
    for place, line in reversed(list(enumerate(lines))):
        if is_within_command or line.split()[-1:] == ["in"]:
            is_within_command = not _COMMAND_BEFORE_IN.match(line)
        elif not _MODIFIER_LINE.fullmatch(line):
            return lines[: place + 1]
    return []


def split_name(split: object) -> str:
    name = str(split).strip().lower()
    return _SPLIT_SPELLINGS.get(name, name)


def essence(problem: LeanProblem) -> str:
    """The statement without its name, comments and layout."""
    try:
        statement = problem.parts()[1]
    except InputError:
        # The verifier names such a row and leaves it out, and the rest of its set is still of use.
        statement = problem.formal_statement
    bare = without_comments(statement).strip()
    for each in declarations(bare)[:1]:
        bare = bare[: each.start] + bare[each.end :]
    return " ".join(_UNFINISHED.sub("", bare, count=1).split())
