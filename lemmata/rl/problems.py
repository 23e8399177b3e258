"""Sets of problems: the built-in one, JSON Lines and Hugging Face data sets."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from lemmata._peano import InputError, read_text
from lemmata.envs.extras import require_extra
from lemmata.envs.provers import StrPath
from lemmata.rl.lean_problem import LeanProblem, Row
from lemmata.rl.splits import of_split

BUILT_IN = "builtin"
_BUILT_IN_FILE = Path(__file__).with_name("builtin.jsonl")


def load_problems(source: StrPath = BUILT_IN, split: str | None = None) -> list[LeanProblem]:
    """`source` is `builtin`, a JSON Lines file, or a data set's `NAME` or `NAME:CONFIG`."""
    path = _BUILT_IN_FILE if source == BUILT_IN else Path(source).expanduser()
    if path.suffix in (".jsonl", ".json") or (path.exists() and not path.is_dir()):
        problems = [problem for problem, _ in read_problems(read_json_text(path), str(path))]
    else:
        problems = _from_hub(str(source))
    if not problems:
        raise InputError(f"{source} holds no problem")
    return problems if split is None else of_split(problems, split)


def read_json_text(path: Path) -> str:
    text = read_text(path)
    # A model may have written this character, or it stands for a byte of another encoding.
    return (
        decoded_json(path.read_bytes(), str(path)) if "\ufffd" in text and path.is_file() else text
    )


def decoded_json(content: bytes, file: str) -> str:
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].decode(error.encoding).split("\n")
        place = f"{file}:{len(lines)}:{len(lines[-1]) + 1}"
        raise InputError(f"{place}: a byte that is not UTF-8; save the file as UTF-8") from None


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
