"""The teacher's agent, with the library and the trainer that change it."""

from pathlib import Path
from typing import Self

from lemmata._peano import Engine
from lemmata.agent.agent import Agent
from lemmata.agent.examples import unpack
from lemmata.agent.parallel import make_trainer
from lemmata.agent.shipped import locate
from lemmata.cluster.task import Weights
from lemmata.library.admission import Library
from lemmata.logic.lemmas import Lemma, numbered
from lemmata.logic.theory import Theory
from lemmata.prover.difficulty import Buckets
from lemmata.run.config.schema import Config
from lemmata.run.storage.snapshots import Snapshot


class Learner:
    def __init__(self, config: Config, agent: Agent, subject: int = 0) -> None:
        """`subject` is the place of the agent's theory among the run's."""
        self._config, policy = config, config.agent.policy
        self._take_up(agent, subject)
        self.trainer = None
        if agent.network is not None and config.learns():
            self.trainer = make_trainer(
                agent,
                self._with_all_lemmas(),
                processes=policy.train_processes or 1,
                lr=policy.lr,
                batch_tokens=policy.batch_size,
                replay_size=policy.replay_size,
                precision=config.precision(),
                subject=subject,
            )
        self.publish()

    @classmethod
    def begin(cls, config: Config, theory: Theory, origin: Path) -> Self:
        """`origin` is the folder that `agent_path` is relative to."""
        shape = config.agent.policy.shape()
        if config.agent_path is None:
            return cls(config, Agent.create(theory, [], shape, config.seed))
        agent = Agent.load(locate(config.agent_path, origin))
        agent.require_theory(theory)
        agent.lemmas = agent.lemmas_for(theory) if config.library.enabled else []
        agent.shelves = []
        agent.trained_on = agent.trained_on if agent.is_at_home_in(theory) else set()
        agent.theory, agent.network = theory, None if shape is None else agent.network
        return cls(config, agent)

    @classmethod
    def restore(cls, config: Config, snapshot: Snapshot) -> Self:
        agent = Agent.from_bytes(snapshot.agent, f"{snapshot.memory.iteration}.pt")
        learner = cls(config, agent, snapshot.memory.subject)
        if learner.trainer is not None:
            learner.trainer.restore_optimiser(snapshot.optimiser)
            for examples in snapshot.replay:
                learner.trainer.remember(unpack(examples))
        return learner

    def turn_to(self, theory: Theory, lemmas: list[Lemma], subject: int) -> None:
        """The network and the trainer go along."""
        agent = Agent(theory, [], self.agent.network)
        agent.lemmas = lemmas
        self._take_up(agent, subject)
        if self.trainer is not None:
            self.trainer.learn_rules(self._with_all_lemmas(), subject)
        self.publish()

    def _take_up(self, agent: Agent, subject: int) -> None:
        config, self.agent, self.subject = self._config, agent, subject
        agent.labels = Buckets.parse(config.difficulty_buckets).labels()
        agent.big_steps = config.agent.search.big_steps
        self.library = Library(agent.theory, agent.lemmas, config.library, config.agent.search)

    def _with_all_lemmas(self) -> Engine:
        return self.agent.theory.with_lemmas(numbered(self.agent.lemmas)).engine

    def publish(self) -> None:
        """Takes the agent as it is now for its checkpoint, and for the searches that follow."""
        self.checkpoint = self.agent.to_bytes()
        self.weights = None if self.agent.network is None else Weights(self.checkpoint)
        # The theory with the lemmas on offer.
        self.rules = self.library.rules()
        if self.trainer is not None:
            self.trainer.learn_rules(self.rules.engine, self.subject)

    def close(self) -> None:
        if self.trainer is not None:
            self.trainer.close()

    def optimiser_bytes(self) -> bytes:
        return b"" if self.trainer is None else self.trainer.optimiser_bytes()
