"""The teacher's agent, with the trainer that changes it."""

import time
from typing import Self

from lemmata.agent.agent import Agent
from lemmata.agent.training import Example, Losses, Trainer, unpack
from lemmata.cluster.task import Weights
from lemmata.logic.lemmas import offers, usable_in
from lemmata.logic.theory import Theory
from lemmata.prover.difficulty import Buckets
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display
from lemmata.run.storage.snapshots import Snapshot


class Learner:
    def __init__(self, config: Config, agent: Agent) -> None:
        policy = config.agent.policy
        self.agent, self._steps = agent, policy.train_iterations
        agent.labels = Buckets.parse(config.difficulty_buckets).labels()
        self._uses_library = config.library.enabled
        self.trainer = None
        if agent.network is not None and config.learns():
            everything = [(n, each.name, each.statement) for n, each in enumerate(agent.lemmas)]
            self.trainer = Trainer(
                agent.network,
                agent.theory.with_lemmas(everything).engine,
                lr=policy.lr,
                batch_tokens=policy.batch_size,
                replay_size=policy.replay_size,
                precision=config.precision(),
            )
        self.publish()

    @classmethod
    def begin(cls, config: Config, theory: Theory) -> Self:
        shape = config.agent.policy.shape()
        if config.agent_path is None:
            return cls(config, Agent.create(theory, [], shape, config.seed))
        agent = Agent.load(config.agent_path)
        agent.require_theory(theory)
        agent.theory, agent.network = theory, None if shape is None else agent.network
        agent.lemmas = usable_in(theory, agent.lemmas) if config.library.enabled else []
        return cls(config, agent)

    @classmethod
    def restore(cls, config: Config, snapshot: Snapshot) -> Self:
        learner = cls(config, Agent.from_bytes(snapshot.agent, f"{snapshot.memory.iteration}.pt"))
        if learner.trainer is not None:
            learner.trainer.restore_optimiser(snapshot.optimiser)
            for examples in snapshot.replay:
                learner.trainer.remember(unpack(examples))
        return learner

    def publish(self) -> None:
        """Takes the agent as it is now for its checkpoint, and for the searches that follow."""
        self.checkpoint = self.agent.to_bytes()
        self.weights = None if self.agent.network is None else Weights(self.checkpoint)
        # The theory with the lemmas on offer.
        lemmas = offers(self.agent.lemmas) if self._uses_library else []
        self.rules = self.agent.theory.with_lemmas(lemmas)
        if self.trainer is not None:
            self.trainer.learn_rules(self.rules.engine)

    def optimiser_bytes(self) -> bytes:
        return b"" if self.trainer is None else self.trainer.optimiser_bytes()

    def train(self, examples: list[Example], seed: int, deadline: float) -> list[Losses]:
        losses: list[Losses] = []
        if self.trainer is None:
            return losses
        self.trainer.remember(examples)
        with display.bar("training", self._steps) as bar:
            for step in self.trainer.train(self._steps, seed):
                losses.append(step)
                bar.update()
                if time.monotonic() > deadline:
                    break
        return losses
