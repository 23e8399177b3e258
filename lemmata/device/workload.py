"""Statements to search and examples to train on, made from a theory's axioms alone."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from lemmata._peano import InputError
from lemmata.agent.agent import Agent
from lemmata.agent.examples import Example
from lemmata.agent.parallel import make_trainer
from lemmata.agent.training import Trainer
from lemmata.logic.theory import Theory
from lemmata.posing.sampling import new_conjectures, token_limit
from lemmata.prover.lessons import with_lessons
from lemmata.prover.results import proofs_of
from lemmata.prover.search import search
from lemmata.prover.settings import GPU_TASK_SIZE, SearchSettings

_SETTINGS = SearchSettings(expansions=30)
_EXAMPLES_OF_A_KIND = 64


@dataclass(frozen=True)
class Workload:
    statements: list[str]
    states: list[Example]
    conjectures: list[Example]

    @classmethod
    def of(cls, theory: Theory, seed: int) -> Self:
        statements = list(new_conjectures(theory, None, GPU_TASK_SIZE, seed=seed))
        labelled = [(0, each) for each in statements[:_EXAMPLES_OF_A_KIND]]
        encoded = theory.engine.encode_conjectures(labelled, token_limit(theory, None))
        states = list(itertools.islice(_states(theory, statements), _EXAMPLES_OF_A_KIND))
        if not states:
            raise InputError(f"{theory.name} gives no proof states to try; use another theory")
        return cls(statements, states, [Example(each) for each in encoded if each])

    def trainer(
        self, agent: Agent, precision: str, batch_tokens: int | None = None, processes: int = 1
    ) -> Trainer:
        """By default each batch is all the examples."""
        examples = [*self.states, *self.conjectures]
        tokens = sum(each.sequence.token_count for each in examples)
        examples *= 1 + (batch_tokens or 0) // tokens
        trainer = make_trainer(
            agent,
            agent.theory.engine,
            processes,
            lr=1e-3,
            batch_tokens=batch_tokens or tokens,
            replay_size=len(examples),
            precision=precision,
        )
        trainer.remember(examples)
        return trainer


def _states(theory: Theory, statements: list[str]) -> Iterator[Example]:
    for statement in statements:
        [found] = search(theory, [statement], _SETTINGS, None)
        result = with_lessons(theory, found, _SETTINGS.discount, lambda _: None)
        lessons = [each for proof in proofs_of(result) for each in proof.lessons][:2]
        lessons += result.lessons[-2:]
        steps = [(lesson.state, lesson.action) for lesson in lessons]
        states = theory.engine.encode_lessons(steps, _SETTINGS.to_json())
        yield from (Example(s, e.value) for s, e in zip(states, lessons, strict=True) if s)
