"""Sets of problems: the built-in one, JSON Lines and Hugging Face data sets, with their splits."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lemmata._peano import InputError, read_text
from lemmata.envs.extras import require_extra
from lemmata.envs.problem import StrPath
from lemmata.logic.theory import suggestion
from lemmata.rl.lean_problem import LeanProblem, Row, essence, split_name

BUILT_IN = "builtin"
TEST_SHARE = 0.1
_BUILT_IN_FILE = Path(__file__).with_name("builtin.jsonl")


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
        held_out = [each for each in pool if is_held_out(essence(each), TEST_SHARE)]
    else:
        held_out = _of_split(problems, test)
    unseen = set(map(essence, held_out))
    return [each for each in pool if essence(each) not in unseen], held_out


def is_held_out(statement: str, share: float) -> bool:
    """By the statement alone, so that it falls on the same side in every set."""
    return int.from_bytes(hashlib.sha256(statement.encode()).digest()[-4:]) < share * 2**32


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
