"""Saving the state between iterations, and beginning from the newest that is whole."""

import msgspec

from lemmata.agent.examples import Example, pack
from lemmata.cluster.courier import Courier
from lemmata.logic.lemmas import Lemma, cited, library_file
from lemmata.logic.scripts import Theorem
from lemmata.logic.theory import Theory
from lemmata.loop.learner import Learner
from lemmata.loop.records import Planned
from lemmata.loop.sampler import RemoteSampler
from lemmata.loop.searcher import Searcher
from lemmata.loop.state import State
from lemmata.loop.user_plugins import UserPlugins
from lemmata.loop.visits import is_at_hand, move_on, recall_subjects
from lemmata.prover.goals import GoalState
from lemmata.run.config.job import Job
from lemmata.run.inputs import Inputs
from lemmata.run.monitoring import display
from lemmata.run.storage.directory import RunDirectory
from lemmata.run.storage.history import GOALS_FILE, LIBRARY, library_of
from lemmata.run.storage.snapshots import Memory, Snapshots


class Keeper:
    def __init__(
        self,
        job: Job,
        inputs: Inputs,
        users: UserPlugins,
        directory: RunDirectory,
        courier: Courier,
        end: float,
    ) -> None:
        """`end` is that of the time budget, on the monotonic clock."""
        self._directory, self.snapshots = directory, Snapshots(directory)
        config, snapshot = job.config, self.snapshots.load(display.warn)
        if snapshot is None:
            theory = Theory.from_record(inputs.theory)
            goals = [GoalState(name, theory.canonical(text)) for name, text in inputs.goals]
            memory, learner = Memory(goals=goals), Learner.begin(config, theory, job.origin)
        else:
            memory, learner = snapshot.memory, Learner.restore(config, snapshot)
            display.say(f"Resuming before iteration {memory.iteration}")
        size, journal_path = config.statements_per_task(), self.snapshots.journal_path
        searcher = Searcher(learner, courier, size, journal_path)
        sampler = RemoteSampler(config, learner, courier, end - memory.elapsed)
        self.state = State(config, inputs, memory, learner, searcher, sampler, users)
        self._shelves = {} if snapshot is None else snapshot.shelves
        if snapshot is None:
            self._write_inherited()
            self.save([])
            return
        recall_subjects(self.state, self._shelves)
        called = self.snapshots.load_called(memory.iteration, display.warn)
        memory.owes_callbacks &= called is None
        self.state.plugins.restore(called or snapshot.plugins)
        if snapshot.plans:
            plans = msgspec.msgpack.decode(snapshot.plans, type=list[Planned])
            self.state.underway = {plan.number: plan for plan in plans}
        searcher.move_on(memory.iteration)

    def take_up_next_theory(self) -> None:
        if not is_at_hand(self.state, self.state.memory.iteration):
            move_on(self.state, self._shelves)

    def save(self, new_examples: list[Example]) -> None:
        memory, learner, agent = self.state.memory, self.state.learner, self.state.learner.agent
        optimiser, plugins = learner.optimiser_bytes(), self.state.plugins.save()
        self._write_library(LIBRARY, agent.theory, agent.lemmas)
        if self.state.inputs.theories:
            self._write_library(library_of(agent.theory.name), agent.theory, agent.lemmas)
        if memory.goals:
            self._write_goals()
        underway = list(self.state.underway.values())
        plans = msgspec.msgpack.encode(underway) if underway else b""
        self.snapshots.save(
            memory, learner.checkpoint, optimiser, plugins, plans, pack(new_examples), self._shelves
        )
        self.state.searcher.move_on(memory.iteration)

    def save_called(self) -> None:
        """Notes that the callbacks have had the last iteration, and what it made of them."""
        self.state.memory.owes_callbacks = False
        self.snapshots.save_called(self.state.memory.iteration, self.state.plugins.save())

    def _write_library(self, stem: str, theory: Theory, lemmas: list[Lemma]) -> None:
        (self._directory.path / stem).parent.mkdir(exist_ok=True)
        self._directory.write(f"{stem}.p", library_file(theory, lemmas))
        self._directory.write_list(f"{stem}.json", lemmas)

    def _write_inherited(self) -> None:
        """So that a run which ends before its first visit to a theory still hands those on."""
        records = {each["name"]: each for each in self.state.inputs.theories}
        for name, lemmas in self.state.inputs.inherited.items():
            self._write_library(library_of(name), Theory.from_record(records[name]), lemmas)

    def _write_goals(self) -> None:
        goals, agent = self.state.memory.goals, self.state.learner.agent
        proofs = [(goal.name, goal.proof) for goal in goals if goal.proof]
        lemmas = cited(agent.lemmas, (rule for _, proof in proofs for rule in proof.rules))
        theorems = [Theorem(name, proof.statement, proof.script) for name, proof in proofs]
        self._directory.write("goals.p", library_file(agent.theory, lemmas, theorems))
        self._directory.write_list(GOALS_FILE, goals)
