"""Whole states of a run, from which it resumes.

State `n` is what the teacher knows before iteration `n`. Its record, `state/n.json`, is written
last and holds the hash of every other file that the state needs.
"""

import hashlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from lemmata._peano import InputError
from lemmata.prover.evaluation import Score
from lemmata.prover.goals import GoalState
from lemmata.prover.results import Proof
from lemmata.run.storage.directory import STATE, RunDirectory
from lemmata.run.storage.plugin_states import states_of_version_1

_KEPT_STATES = 3
_SETTLED = f"{STATE}/settled_"
_DIGEST_BYTES = hashlib.sha256().digest_size
_NUMBERED = re.compile(r"(?:\w+_)?(\d+)\.\w+")


class Memory(msgspec.Struct):
    """What the teacher carries between iterations, besides its agent, trainer and plug-ins.

    Each phase draws its seed from the run's seed and the iteration, so that is the random state.
    """

    iteration: int = 0
    # The statements that were proved, and those recorded as refuted. They only grow in number, so
    # each state stores the new ones in a file that all later states share.
    settled: set[str] = set()
    theorems: int = 0
    # Whether the callbacks are owed the iteration that made this state. Version 1 had none.
    owes_callbacks: bool = False
    best: list[Proof] = []
    first_scores: dict[str, Score] = {}
    # The last iteration's metrics, which still lack its evaluation.
    metrics: dict[str, Any] = {}
    elapsed: float = 0.0
    # The seconds of `elapsed` that went to evaluation.
    evaluating: float = 0.0
    phase_seconds: dict[str, float] = {}
    # The iterations whose examples are replayed, each with how many it has.
    replayed: list[tuple[int, int]] = []
    # The last status and expansions of each fixed statement.
    verdicts: dict[str, tuple[str, int]] = {}
    # Versions 1 and 2 had no goals, and did not count how many proofs cite each lemma.
    goals: list[GoalState] = []
    uses: dict[str, int] = {}
    # With several theories: the place of the one at hand, which `settled`, `best` and `uses` are
    # about; and for each that was left, the first state that has its shelf.
    subject: int = 0
    shelved: dict[str, int] = {}

    def is_settled(self) -> bool:
        """Whether it has goals, and none of them is open."""
        return bool(self.goals) and all(goal.status != "open" for goal in self.goals)

    def replay(self, iteration: int, examples: int, capacity: int) -> None:
        self.replayed.append((iteration, examples))
        while sum(count for _, count in self.replayed[1:]) >= capacity:
            del self.replayed[0]


class Snapshot(NamedTuple):
    memory: Memory
    agent: bytes
    optimiser: bytes
    plugins: bytes
    # The iterations that were posed ahead; empty if none was.
    plans: bytes
    replay: list[bytes]
    # By the theory's name.
    shelves: dict[str, bytes]


class Snapshots:
    def __init__(self, directory: RunDirectory) -> None:
        self._directory = directory
        self._hashes: dict[str, str] = {}
        self._stored_settled: set[str] = set()

    def journal_path(self, number: int) -> Path:
        """The searches of iteration `number`, and the others that were made from state `number`."""
        return self._directory.path / STATE / f"journal_{number}.jsonl"

    def problems_path(self, number: int) -> Path:
        """The conjectures of iteration `number`, with the plug-ins as posing left them."""
        return self._directory.path / STATE / f"problems_{number}.json"

    def save_called(self, number: int, plugins: bytes) -> None:
        """The plug-ins of state `number` as the callbacks left them, once those have all run."""
        self._directory.write(_called_name(number), hashlib.sha256(plugins).digest() + plugins)

    def load_called(self, number: int, warn: Callable[[str], None]) -> bytes | None:
        path = self._directory.path / _called_name(number)
        if not path.exists():
            return None
        content = path.read_bytes()
        digest, plugins = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        if digest != hashlib.sha256(plugins).digest():
            warn(f"{path} is damaged; the callbacks get their last iteration again")
            return None
        return plugins

    def save(
        self,
        memory: Memory,
        agent: bytes,
        optimiser: bytes,
        plugins: bytes,
        plans: bytes,
        new_examples: bytes,
        shelves: Mapping[str, bytes],
    ) -> None:
        number = memory.iteration
        # These would be from a state that was lost, and that this one may differ from.
        (self._directory.path / _called_name(number)).unlink(missing_ok=True)
        self.problems_path(number).unlink(missing_ok=True)
        if not self._stored_settled <= memory.settled:
            # They are another theory's.
            self._hashes = {k: v for k, v in self._hashes.items() if not k.startswith(_SETTLED)}
            self._stored_settled = set()
        newly_settled = memory.settled - self._stored_settled
        rest = msgspec.structs.replace(memory, settled=set())
        contents = {
            f"{number}.pt": agent,
            f"{STATE}/optimiser_{number}.pt": optimiser,
            f"{STATE}/plugins_{number}.msgpack": plugins,
            f"{STATE}/memory_{number}.json": msgspec.json.encode(rest, order="deterministic"),
        }
        if plans:
            contents[_plans_name(number)] = plans
        if newly_settled:
            contents[f"{_SETTLED}{number}.json"] = msgspec.json.encode(sorted(newly_settled))
        settled = [name for name in self._hashes if name.startswith(_SETTLED)]
        replay = [_replay_name(iteration) for iteration, _ in memory.replayed]
        if _replay_name(number - 1) in replay:
            contents[_replay_name(number - 1)] = new_examples
        shelved = {_shelf_name(since): theory for theory, since in memory.shelved.items()}
        if _shelf_name(number) in shelved:
            contents[_shelf_name(number)] = shelves[shelved[_shelf_name(number)]]
        for name, content in contents.items():
            self._directory.write(name, content)
        hashes = self._hashes | {name: _hash(content) for name, content in contents.items()}
        self._hashes = {name: hashes[name] for name in [*contents, *replay, *settled, *shelved]}
        self._directory.write(f"{STATE}/{number}.json", msgspec.json.encode(self._hashes))
        self._stored_settled |= newly_settled
        self._prune(number)

    def load(self, warn: Callable[[str], None]) -> Snapshot | None:
        """The newest whole state; None if the run was killed before its first."""
        records = (self._directory.path / STATE).glob("*.json")
        numbers = sorted((int(r.stem) for r in records if r.stem.isdecimal()), reverse=True)
        for number in numbers:
            try:
                return self._read(number)
            except InputError as error:
                warn(f"{error}; going back to the last whole state before iteration {number}")
        if numbers in ([], [0]):
            self._hashes = {}
            return None
        raise InputError(
            f"{self._directory.path} has no whole state left. "
            "To start a new run from one of its checkpoints, use agent_path"
        )

    def _read(self, number: int) -> Snapshot:
        self._hashes = self._record(number)
        contents = {}
        for name, expected in self._hashes.items():
            path = self._directory.path / name
            if not path.is_file():
                raise InputError(f"{path} is missing")
            contents[name] = path.read_bytes()
            if _hash(contents[name]) != expected:
                raise InputError(f"{path} is damaged")
        snapshot = _assemble(number, contents)
        lists = (content for name, content in contents.items() if name.startswith(_SETTLED))
        self._stored_settled = {text for each in lists for text in msgspec.json.decode(each)}
        snapshot.memory.settled |= self._stored_settled
        return snapshot

    def _record(self, number: int) -> dict[str, str]:
        path = self._directory.path / STATE / f"{number}.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is damaged") from error

    def _prune(self, newest: int) -> None:
        oldest = max(newest - _KEPT_STATES + 1, 0)
        try:
            needed = self._record(oldest)
        except InputError:
            return
        for path in (self._directory.path / STATE).iterdir():
            numbered = _NUMBERED.fullmatch(path.name)
            if numbered and int(numbered[1]) < oldest and f"{STATE}/{path.name}" not in needed:
                path.unlink()


def _assemble(number: int, contents: Mapping[str, bytes]) -> Snapshot:
    try:
        stored = contents[f"{STATE}/memory_{number}.json"]
        memory = msgspec.json.decode(stored, type=Memory)
        plugins = contents.get(f"{STATE}/plugins_{number}.msgpack") or states_of_version_1(stored)
        replay = [contents[_replay_name(iteration)] for iteration, _ in memory.replayed]
        optimiser = contents[f"{STATE}/optimiser_{number}.pt"]
        plans = contents.get(_plans_name(number), b"")
        shelves = {name: contents[_shelf_name(since)] for name, since in memory.shelved.items()}
        agent = contents[f"{number}.pt"]
        return Snapshot(memory, agent, optimiser, plugins, plans, replay, shelves)
    except KeyError as error:
        raise InputError(f"{STATE}/{number}.json does not name {error}") from error


def _called_name(number: int) -> str:
    return f"{STATE}/called_{number}.msgpack"


def _plans_name(number: int) -> str:
    return f"{STATE}/plans_{number}.msgpack"


def _shelf_name(number: int) -> str:
    return f"{STATE}/shelf_{number}.msgpack"


def _replay_name(iteration: int) -> str:
    return f"{STATE}/replay_{iteration}.msgpack"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
