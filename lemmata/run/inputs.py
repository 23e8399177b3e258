"""What a run reads from outside its directory. It keeps a copy, so it can be resumed anywhere."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec

from lemmata._peano import InputError
from lemmata.logic.files import is_problem_file
from lemmata.logic.lemmas import Lemma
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
    # Format versions 1 and 2 had none of the rest.
    goals: list[NamedStatement] = []
    # The problem's file has more premises than could be stated, so no goal can be refuted.
    omits_premises: bool = False
    # In canonical form.
    pinned: list[str] = []
    # Those of `theories`, in the order of their visits. `theory` is the first.
    theories: list[TheoryRecord] = []
    # By the name of each of those, the lemmas that the agent of `agent_path` has for it.
    inherited: dict[str, list[Lemma]] = {}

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
        goals, omits_premises = _read_goals(config, theory)
        return cls(theory.record(), sets, fixed, goals, omits_premises, read_pinned(config, theory))

    @classmethod
    def read(cls, run_dir: Path) -> Self:
        try:
            return msgspec.json.decode((run_dir / INPUTS_FILE).read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{run_dir / INPUTS_FILE} is missing or damaged") from error


def _read_goals(config: Config, theory: Theory) -> tuple[list[NamedStatement], bool]:
    """Also whether their file has premises that the theory lacks."""
    if config.goals is None:
        return [], False
    path = Path(config.goals).expanduser()
    if config.goals == config.theory.path and config.agent_path is None:
        return list(theory.requiring_goals(config.goals).goals), theory.omits_premises
    try:
        return read_statements(path, theory), theory.omits_premises
    except InputError:
        if not is_problem_file(config.goals):
            raise
    problem = Theory.load(path).requiring_goals(config.goals)
    if problem.engine.assumptions() != theory.engine.assumptions():
        raise InputError(
            f"goals: {path} is a problem in a theory of its own, and not in {theory.name}. "
            "Choose no theory, or give a statement file"
        )
    return list(problem.goals), problem.omits_premises


def read_pinned(config: Config, theory: Theory) -> list[str]:
    if config.library.pinned is None:
        return []
    statements = read_statements(Path(config.library.pinned).expanduser(), theory)
    return [theory.canonical(each.text) for each in statements]


def read_statement_sets(config: Config, theory: Theory) -> dict[str, list[NamedStatement]]:
    paths: Sequence[Path] = theory.statement_sets
    if config.theory.statement_sets is not None:
        paths = [Path(path).expanduser() for path in config.theory.statement_sets]
    sets = {path.stem: read_statements(path, theory) for path in paths}
    if len(sets) < len(paths):
        raise InputError("two files in theory.statement_sets have the same name")
    return sets
