"""What a run reads from outside its directory. It keeps a copy, so it can be resumed anywhere."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec

from lemmata._peano import InputError
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import NamedStatement, Theory, TheoryRecord
from lemmata.run.config.schema import Config
from lemmata.run.storage.directory import STATE

INPUTS_FILE = f"{STATE}/inputs.json"


class Inputs(msgspec.Struct):
    theory: TheoryRecord
    statement_sets: dict[str, list[NamedStatement]]
    # They take the place of conjectures.
    fixed: list[NamedStatement] | None

    @classmethod
    def gather(cls, config: Config, theory: Theory) -> Self:
        sets, fixed = read_statement_sets(config, theory), None
        if config.fixed_statements_path is not None:
            fixed = read_statements(Path(config.fixed_statements_path).expanduser(), theory)
        elif config.fixed_benchmark:
            if not sets:
                raise InputError(
                    f"the theory {theory.name} has no statement set; give fixed_statements_path"
                )
            fixed = [
                NamedStatement(f"{title}/{name}" if len(sets) > 1 else name, text)
                for title, statements in sets.items()
                for name, text in statements
            ]
        return cls(theory.record(), sets, fixed)

    @classmethod
    def read(cls, run_dir: Path) -> Self:
        try:
            return msgspec.json.decode((run_dir / INPUTS_FILE).read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{run_dir / INPUTS_FILE} is missing or damaged") from error


def read_statement_sets(config: Config, theory: Theory) -> dict[str, list[NamedStatement]]:
    paths: Sequence[Path] = theory.statement_sets
    if config.theory.statement_sets is not None:
        paths = [Path(path).expanduser() for path in config.theory.statement_sets]
    sets = {path.stem: read_statements(path, theory) for path in paths}
    if len(sets) < len(paths):
        raise InputError("two files in theory.statement_sets have the same name")
    return sets
