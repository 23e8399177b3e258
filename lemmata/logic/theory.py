"""Theories: the shipped ones by name, and users' own by path."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self, TypedDict

import msgspec

from lemmata._peano import Engine, InputError
from lemmata.logic.spelling import suggestion
from lemmata.logic.statement import Statement

SHIPPED = Path(__file__).resolve().parent.parent / "theories"

# For the files that the engine does not read itself, by their ending. Each also takes the premises.
READERS: dict[str, Callable[[Path, Sequence[str] | None], "Theory"]] = {}

# A lemma that search may use: its place among all lemmas, its name and its statement.
NumberedLemma = tuple[int, str, str]


class NamedStatement(NamedTuple):
    name: str
    text: str


class Declaration(NamedTuple):
    name: str
    type: str

    @classmethod
    def of(cls, assumption: str) -> Self:
        name, _, kind = assumption.partition(" : ")
        return cls(name, kind)


class TheoryRecord(TypedDict):
    """All that is needed to rebuild a theory on another machine."""

    name: str
    source: str
    premises: list[str]


def shipped_theories() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.p"))


# Workers get the same theory with every task, and finding its finite models takes a moment.
@lru_cache(maxsize=8)
def _engine(name: str, source: str, premises: tuple[str, ...]) -> Engine:
    return Engine.from_source(name, source, premises)


@lru_cache(maxsize=8)
def _extended(engine: Engine, lemmas: tuple[NumberedLemma, ...]) -> Engine:
    return engine.with_lemmas(lemmas)


class Theory:
    """Checked declarations, and the rules among them that search may use."""

    def __init__(self, name: str, engine: Engine, statement_sets: Sequence[Path] = ()) -> None:
        self.name = name
        self.engine = engine
        self.statement_sets = tuple(statement_sets)
        self.lemmas: list[NumberedLemma] = []
        self._bare: Theory | None = None
        # Those of its problem file. They are no part of its source.
        self.goals: tuple[NamedStatement, ...] = ()
        # Its file has more premises than could be stated, so a counterexample says nothing.
        self.omits_premises = False
        # What its reader could not translate.
        self.notes: Sequence[str] = ()

    @classmethod
    def load(
        cls,
        theory: str | os.PathLike[str],
        premises: Sequence[str] | None = None,
        *,
        whole: bool = True,
    ) -> "Theory":
        """Loads a shipped theory by name, or a `.p`, `.smt2` or `.lean` file.

        By default all its rules are premises. Unless `whole`, a script's functions that cannot
        bear on its goals are left out.
        """
        if isinstance(premises, str):
            raise InputError(f"premises must be a list of names, not the text {premises!r}")
        names = shipped_theories()
        if isinstance(theory, str) and theory in names:
            engine = Engine.from_file(SHIPPED / f"{theory}.p", premises)
            return cls(theory, engine, sorted((SHIPPED / theory).glob("*.txt")))
        path = Path(theory).expanduser()
        if isinstance(theory, str) and not path.suffix and not path.is_file():
            raise InputError(
                f"unknown theory `{theory}`{suggestion(theory, names) or '.'} "
                f"Give the path of a .p or .smt2 file, or one of: {', '.join(names)}"
            )
        if reader := READERS.get(path.suffix.lower()):
            return reader(path, premises)
        engine, goals, omits_premises = Engine.read_problem(path, premises, whole)
        if not engine.assumptions():
            raise InputError(f"{path} declares nothing, so it is no theory")
        loaded = cls(path.stem, engine)
        loaded.goals = tuple(NamedStatement(*goal) for goal in goals)
        loaded.omits_premises = omits_premises
        return loaded

    @classmethod
    def from_record(cls, record: TheoryRecord) -> Self:
        name = record["name"]
        return cls(name, _engine(name, record["source"], tuple(record["premises"])))

    def with_lemmas(self, lemmas: Sequence[NumberedLemma]) -> "Theory":
        """The same theory with these as rules too. The caller must have checked their proofs."""
        if not lemmas:
            return self
        extended = Theory(self.name, _extended(self.engine, tuple(lemmas)), self.statement_sets)
        extended.lemmas, extended._bare = [*self.lemmas, *lemmas], self.without_lemmas()
        extended.goals, extended.omits_premises = self.goals, self.omits_premises
        return extended

    def without_lemmas(self) -> "Theory":
        return self._bare or self

    def requiring_goals(self, path: str) -> Self:
        if not self.goals:
            raise InputError(
                f"{path} has no goal. A script states one with `prove` or a negated assertion, and "
                "a Peano file as a theorem with an empty body. For a statement file, give --theory"
            )
        return self

    def record(self) -> TheoryRecord:
        return {"name": self.name, "source": self.source, "premises": self.premises}

    @property
    def source(self) -> str:
        """The theory as one Peano text, with its imports spliced in."""
        return self.engine.source

    @property
    def premises(self) -> list[str]:
        return self.engine.premises

    @property
    def assumed(self) -> list[str]:
        """The functions that are not shown to terminate. Verdicts rest on their equations."""
        return self.engine.assumed

    @property
    def warnings(self) -> list[str]:
        """What its file has that was ignored, such as a stale annotation."""
        return [*self.engine.warnings, *self.notes]

    def canonical(self, statement: str) -> str:
        """Checks a statement, and writes it so that statements equal up to renaming are equal."""
        return self.engine.read_statement(statement, "statement", 1, 0)

    def statement(self, text: str) -> Statement:
        """Checks a statement, and takes it apart."""
        return self.statements([text])[0]

    def statements(self, texts: Iterable[str]) -> list[Statement]:
        read = self.engine.read_statements(list(texts))
        statements = []
        for each in msgspec.json.decode(read, type=list[Statement | str]):
            if isinstance(each, str):
                raise InputError(each)
            statements.append(each)
        return statements

    def __repr__(self) -> str:
        return f"Theory({self.name!r})"


def declarations(theory: Theory) -> list[Declaration]:
    """Its sorts, symbols and axioms, in order."""
    return [Declaration.of(line) for line in theory.engine.assumptions()]
