"""The Rust engine. Settings and reports cross as JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

LABELS: int
POINTER_SLOTS: int

class InputError(ValueError): ...
class EngineError(RuntimeError): ...

@final
class Encoded:
    """One sequence for the network: a state with its moves, a rule, or a conjecture."""

    @staticmethod
    def from_bytes(content: bytes) -> Encoded: ...
    def to_bytes(self) -> bytes: ...
    @property
    def token_count(self) -> int: ...
    @property
    def move_count(self) -> int: ...
    @property
    def target(self) -> int | None:
        """The number of the move that a proof takes."""

@final
class Engine:
    """A theory with its premises. Without `premises`, all its rules are."""

    @staticmethod
    def from_file(path: Path, premises: Sequence[str] | None) -> Engine: ...
    @staticmethod
    def read_problem(
        path: Path, premises: Sequence[str] | None, whole: bool
    ) -> tuple[Engine, list[tuple[str, str]], bool]:
        """Also each goal's name and text, and whether the file has premises that it lacks."""

    @staticmethod
    def from_source(name: str, source: str, premises: Sequence[str] | None) -> Engine: ...
    @property
    def source(self) -> str: ...
    @property
    def warnings(self) -> list[str]:
        """What the theory's file has that was ignored."""

    @property
    def premises(self) -> list[str]: ...
    @property
    def assumed(self) -> list[str]:
        """The functions that are not shown to terminate, whose equations are hypotheses."""

    @property
    def token_rows(self) -> int: ...
    @property
    def trait_rows(self) -> int: ...
    @property
    def choices(self) -> int: ...
    @staticmethod
    def check_file(
        path: Path,
    ) -> tuple[list[tuple[str, str | None]], int, list[str], list[str], Engine | None]:
        """Verdicts, how many are open goals, errors, warnings, and the theory if it is all."""

    def describe(self, settings: str) -> str:
        """Its sorts, functions and rules, and where search will leave moves out."""

    def has_tester(self) -> bool: ...
    def tester(self) -> Literal["finite_models", "evaluation", "sifting"] | None:
        """Sifting is evaluation under premises that it cannot verify, so it refutes nothing."""

    def has_datatypes(self) -> bool: ...
    def scaled(self, cap: int) -> int:
        """A cap on sizes, grown in proportion if the axioms are larger than usual."""

    def declares(self, name: str) -> bool: ...
    def assumptions(self) -> list[str]:
        """Its constants, definitions and axioms, each in canonical form."""

    def read_statement(self, text: str, file: str, line: int, start: int) -> str:
        """The canonical form of the proposition in `text[start:]`."""

    def read_statements(self, texts: Sequence[str]) -> str:
        """For each its parts, or why it is no statement."""

    def check_proofs(self, proofs: Sequence[tuple[str, str]], discount: float) -> str:
        """For each canonical statement and script, what it teaches, or why it is no proof."""

    def assumed_by(self, proof: tuple[str, str]) -> list[str]:
        """The axioms and lemmas that a statement's script rests on, also where it names none."""

    def encode_proofs(
        self, proofs: Sequence[tuple[str, str]], settings: str
    ) -> tuple[list[Encoded], list[list[int]]]:
        """The distinct choices that the proofs make, and for each proof the numbers of its own."""

    def with_lemmas(self, lemmas: Sequence[tuple[int, str, str]]) -> Engine: ...
    def check_lemmas(self, lemmas: Sequence[tuple[str, str, str]]) -> str | None:
        """Why a name, statement and script, which may cite those before it, is no theorem."""

    def notations(self, statements: Sequence[str]) -> list[str]:
        """As a textbook writes them. A statement that does not parse stays as it is."""

    def describe_symbols(self) -> str:
        """`lemmata.agent.subject.Symbols` as JSON."""

    def encode_rules(self) -> list[tuple[int, Encoded]]:
        """The statement of each premise and lemma, with the number by which moves name it."""

    def encode_lessons(
        self, lessons: Sequence[tuple[str, str | None]], settings: str
    ) -> list[Encoded | None]:
        """Each state and action; None where search settles the state without the network."""

    def encode_conjectures(
        self, labelled: Sequence[tuple[int, str]], limit: int
    ) -> list[Encoded | None]:
        """Each label and statement; None where the grammar cannot write it within `limit`."""

    def encode_lemmas(self, pairs: Sequence[tuple[str, str]], limit: int) -> list[Encoded | None]:
        """The same for each stuck subgoal and the lemma that it needed."""

@final
class Analyser:
    """Tests statements, and rewrites them with the theory's rules."""

    def __new__(cls, engine: Engine, settings: str) -> Analyser: ...
    def triage(self, statements: Sequence[str]) -> list[Literal["refuted", "trivial", "open"]]: ...
    def counterexamples(self, statements: Sequence[str]) -> list[str | None]: ...
    def hunt(self, statement: str, seconds: float, turns: int) -> str | None:
        """Looks further for a counterexample, within both limits. A turn takes milliseconds."""

    def appraisals(self, statements: Sequence[str]) -> str: ...
    def generalisations(self, statements: Sequence[str]) -> list[str | None]:
        """Each simplified and generalised; None if that is refuted or follows at once."""

    def simplified(self, statements: Sequence[str]) -> list[list[str] | None]:
        """The goals that `simplify` leaves of each; None if rewriting does not end."""

    def pairs(self, statements: Sequence[str]) -> list[str]:
        """Statements that relate subterms on which all tests agree, smallest first."""

@final
class Saturation:
    """Completion of the first-order premises. Each theorem comes as its lemmas and its proof."""

    def __new__(cls, engine: Engine, goals: Sequence[str], prefix: str) -> Saturation: ...
    def advance(self, work: int) -> str: ...
    def is_done(self) -> bool: ...
    def laws(self, count: int) -> str: ...

@final
class Explorer:
    """Finds laws by testing. A unit of work takes a microsecond or two."""

    def __new__(cls, engine: Engine, goals: Sequence[str]) -> Explorer: ...
    def is_done(self) -> bool: ...
    def algebra(self) -> list[str]:
        """The laws of its binary operations. To be asked for first, and once."""

    def enumerate(self, work: int) -> list[str]:
        """The next laws of the goals' functions, smallest first."""

    def speculate(self, stuck: Sequence[str], depth: int, work: int) -> list[str]:
        """Laws for the terms of `stuck`. `depth` is the work that may go into one of those."""

@final
class Searches:
    """Searches that advance in lockstep."""

    def __new__(
        cls, engine: Engine, statements: Sequence[str], settings: str, uniform: bool
    ) -> Searches: ...
    def is_done(self) -> bool: ...
    def advance(self, threads: int) -> dict[str, NDArray[Any]] | None:
        """Searches on for a moment. If that gives a batch, the next call must be `answer`."""

    def answer(self, logits: NDArray[np.float32], values: NDArray[np.float32]) -> None: ...
    def take_reports(self) -> str:
        """Ends all searches; those that are not over end as out of time."""

@final
class Sampler:
    """Conjectures that are written together, one choice at a time."""

    def __new__(cls, engine: Engine, count: int, limit: int, label: int, seed: int) -> Sampler: ...
    @staticmethod
    def for_subgoal(engine: Engine, subgoal: str, count: int, limit: int, seed: int) -> Sampler:
        """Lemmas that a proof of `subgoal` would cite. The prompt comes under the last number."""

    def is_done(self) -> bool: ...
    def pending(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The numbers of the unfinished conjectures, and the next token of each."""

    def advance(self, logits: NDArray[np.float32] | None) -> None: ...
    def statements(self) -> list[str]: ...

_Goals: TypeAlias = list[tuple[list[tuple[str, str, str | None]], str]]

@final
class Attempt:
    """A proof that is built a step at a time."""

    def __new__(cls, engine: Engine, statement: str, settings: str) -> Attempt: ...
    def rewind(self, depth: int) -> None: ...
    def run(self, steps: Sequence[str]) -> _Goals:
        """Takes all the steps, or none and raises `InputError`."""

    def goals(self) -> _Goals:
        """Each goal's hypotheses, as name, type and value, and its conclusion."""

    def moves(self) -> list[tuple[str, bool]]:
        """The first goal's moves as steps, each with whether it closes the goal."""

    def script(self) -> list[str]: ...
    def declarations(self) -> list[tuple[str, bool, bool, str, str | None]]:
        """Each name, whether it is a proof and whether built in, its type and its value."""

@final
class CheckedFile:
    """A file whose theorems may fail, but nothing else."""

    def __new__(cls, path: Path, text: str) -> CheckedFile: ...
    @property
    def source(self) -> str: ...
    def theorems(self) -> list[tuple[str, int, int, str, list[str], bool]]:
        """Each name, first and end byte in `source`, statement, steps, and whether they hold."""

    def before(self, theorem: int) -> Engine: ...

def collate(sequences: Sequence[Encoded]) -> dict[str, NDArray[Any]]: ...
def check_file(path: Path) -> tuple[list[tuple[str, str | None]], list[str]]:
    """Each theorem with its error if it has one, and the errors outside theorems."""

def files_read_for(path: Path) -> list[Path]:
    """A Peano file and all that it imports from disk; none if it cannot be read."""

_Declarations: TypeAlias = list[tuple[str, str, str, bool, str, str | None]]

def convert_file(path: Path, whole: bool) -> str: ...
def export_file(path: Path, to_lean: bool) -> _Declarations | str:
    """Of a theory with datatypes or functions, the whole text."""

def export_text(text: str, to_lean: bool) -> _Declarations: ...
def read_text(path: Path) -> str: ...
