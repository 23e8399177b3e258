"""Lean problems: the built-in set, JSON Lines and Hugging Face data sets, in miniF2F's layouts."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from lemmata._peano import InputError, read_text
from lemmata.envs.extras import require_extra
from lemmata.envs.lean.text import without_comments
from lemmata.envs.problem import StrPath, require_text
from lemmata.logic.theory import suggestion
from lemmata.rl.declarations import COMMAND, declarations

BUILT_IN = "builtin"
TEST_SHARE = 0.1
_BUILT_IN_FILE = Path(__file__).with_name("builtin.jsonl")
_SPLIT_SPELLINGS = {"validation": "valid", "val": "valid", "dev": "valid"}
_IMPORT = re.compile(r"^import .*\n?", re.MULTILINE)
# These belong to the theorem that follows them.
_MODIFIER_LINE = re.compile(
    r"\s*(?:@\[[^]]*\]|(?:open|set_option)\s.*\sin|private|protected|noncomputable)?\s*"
)
_UNFINISHED = re.compile(r"(?::=\s*(?:by\b\s*)?(?:sorry\s*)?)?$")
_LINE_BREAK = re.compile("\n")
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
        start, end = _posed_span(text, bare)
        text, lines = text[:end], bare[:start].split("\n")
        while lines and _MODIFIER_LINE.fullmatch(lines[-1]):
            lines.pop()
        if not lines:
            return header, text
        cut = len("\n".join(lines))
        whole = f"{header}\n{text[:cut]}\n"
        imports = dict.fromkeys(line.strip() for line in _IMPORT.findall(whole))
        return "\n".join([*imports, _IMPORT.sub("", whole).strip()]), text[cut:].lstrip("\n")


def load_problems(source: StrPath = BUILT_IN, split: str | None = None) -> list[LeanProblem]:
    """`source` is `builtin`, a JSON Lines file, or a data set's `NAME` or `NAME:CONFIG`."""
    path = _BUILT_IN_FILE if source == BUILT_IN else Path(source).expanduser()
    if path.suffix in (".jsonl", ".json") or (path.exists() and not path.is_dir()):
        problems = [problem for problem, _ in read_problems(read_text(path), str(path))]
    else:
        problems = _from_hub(str(source))
    if not problems:
        raise InputError(f"{source} holds no problem")
    return problems if split is None else _of_split(problems, split)


def read_problems(text: str, file: str) -> list[tuple[LeanProblem, Row]]:
    found: list[tuple[LeanProblem, Row]] = []
    for place, number, row in _rows(text, file):
        try:
            if not isinstance(row, dict):
                raise InputError("expected a JSON object")
            found.append((LeanProblem.from_row(row, f"row_{number}"), row))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return found


def train_and_test(
    problems: Sequence[LeanProblem], train: str | None, test: str | None
) -> tuple[list[LeanProblem], list[LeanProblem]]:
    """By default `test` is held out from the rest; a set without it is split by statement."""
    if test is None and any(each.split == "test" for each in problems):
        test = "test"
    pool = list(problems) if train is None else _of_split(problems, train)
    if test is None:
        held_out = [each for each in pool if is_held_out(_essence(each), TEST_SHARE)]
    else:
        held_out = _of_split(problems, test)
    unseen = set(map(_essence, held_out))
    return [each for each in pool if _essence(each) not in unseen], held_out


def is_held_out(statement: str, share: float) -> bool:
    """By the statement alone, so that it falls on the same side in every set."""
    return int.from_bytes(hashlib.sha256(statement.encode()).digest()[-4:]) < share * 2**32


def split_name(split: object) -> str:
    name = str(split).strip().lower()
    return _SPLIT_SPELLINGS.get(name, name)


def _posed_span(text: str, bare: str) -> tuple[int, int]:
    """Of the last declaration, without the commands that close its file."""
    if not (stated := declarations(text)):
        return 0, len(text)
    breaks = (each.start() for each in _LINE_BREAK.finditer(bare, stated[-1].end))
    return stated[-1].start, next((n for n in breaks if COMMAND.match(bare, n + 1)), len(text))


def _essence(problem: LeanProblem) -> str:
    bare = without_comments(problem.parts()[1]).strip()
    for each in declarations(bare)[:1]:
        bare = bare[: each.start] + bare[each.end :]
    return " ".join(_UNFINISHED.sub("", bare, count=1).split())


def _of_split(problems: Sequence[LeanProblem], split: str) -> list[LeanProblem]:
    chosen = [each for each in problems if each.split == split_name(split)]
    if not chosen:
        known = sorted({each.split for each in problems if each.split})
        hint = suggestion(split, known) or f"; the splits are: {', '.join(known) or 'none'}"
        raise InputError(f"no problem is in the split `{split}`{hint}")
    return chosen


def _rows(text: str, file: str) -> Iterator[tuple[str, int, object]]:
    """Values one after another, on however many lines each; or one list of them."""
    decoder, blanks = json.JSONDecoder(), re.compile(r"[\s\ufeff]*")
    position, line, count = 0, 1, 0
    while (gap := blanks.match(text, position)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            place = f"{file}:{error.lineno}:{error.colno}"
            raise InputError(f"{place}: this is not JSON: {error.msg}") from None
        except (RecursionError, ValueError) as error:
            raise InputError(f"{file}:{line}: this JSON cannot be read: {error}") from None
        for row in value if isinstance(value, list) else [value]:
            count += 1
            yield f"{file}: row {count}" if row is not value else f"{file}:{line}", count, row
        line += text.count("\n", gap.end(), position)


def _from_hub(source: str) -> list[LeanProblem]:
    require_extra("datasets", "datasets", f"`{source}` is no file, and a Hugging Face data set")
    import datasets  # type: ignore[import-untyped]

    name, _, config = source.partition(":")
    try:
        splits = datasets.load_dataset(name, config or None)
        return [
            LeanProblem.from_row(row, f"{split}_{number}", split)
            for split, rows in splits.items()
            for number, row in enumerate(rows, 1)
        ]
    # Its failures have no common class: they come from the hub, HTTP, Arrow and the file system.
    except Exception as error:
        raise InputError(f"cannot load the data set `{source}`: {error}") from error
