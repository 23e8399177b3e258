"""The config's keys, their types and their ranges. Those without a default get it from YAML."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import MISSING

from lemmata._peano import InputError
from lemmata.agent.settings import PRECISIONS, Shape
from lemmata.library.settings import LibrarySettings
from lemmata.logic.theory import Theory, shipped_theories
from lemmata.posing.sampling import DEFAULT_MAX_TOKENS
from lemmata.prover.difficulty import Buckets
from lemmata.prover.settings import DEFAULT_TASK_SIZE, MAX_NODES, MAX_SEED, SearchSettings, Tuning

_DEFAULT_ITERATIONS = 5
_RANDOM_PHASES = ("conjecture", "search", "train")


@dataclass
class TheoryConfig:
    name: str = MISSING
    path: str | None = None
    premises: list[str] | None = None
    statement_sets: list[str] | None = None

    def load(self) -> Theory:
        if self.path is not None:
            return Theory.load(Path(self.path), self.premises)
        own = Path("theories", f"{self.name}.p")
        is_own = self.name not in shipped_theories() and own.is_file()
        return Theory.load(own if is_own else self.name, self.premises)


@dataclass
class PolicyConfig:
    type: str = MISSING
    n_layer: int = MISSING
    n_head: int = MISSING
    n_embd: int = MISSING
    lr: float = MISSING
    train_iterations: int = MISSING
    batch_size: int = MISSING
    replay_size: int = 50_000
    # Results depend on these two, so a run settles them at its start and stores them.
    precision: str | None = None
    train_threads: int | None = None

    def shape(self) -> Shape | None:
        return Shape(self.n_layer, self.n_head, self.n_embd) if self.type == "LM" else None


@dataclass
class AgentConfig:
    max_mcts_nodes: int = MISSING
    policy: PolicyConfig = field(default_factory=PolicyConfig)
    search: Tuning = field(default_factory=Tuning)


@dataclass
class EvaluationConfig:
    enabled: bool = True
    every: int = 1
    # Under a time budget, evaluations that would take more than this share of it are skipped.
    max_share: float = 0.04


@dataclass
class RefutationConfig:
    enabled: bool = True


@dataclass
class SourcesConfig:
    subgoals: bool = True
    pairs: bool = True
    retries: bool = True
    # With retries, a first search gets this share of `agent.max_mcts_nodes`.
    first_share: float = 0.2


@dataclass
class OutcomesConfig:
    cumulative: bool = True


@dataclass
class JobConfig:
    wandb_project: str | None = None
    report: bool = True


@dataclass
class Config:
    task: str = MISSING
    seed: int = MISSING
    iterations: int | None = MISSING
    time_budget: float | None = MISSING
    n_conjectures: int = MISSING
    proof_search_timeout: float | None = MISSING
    difficulty_buckets: list[Any] = MISSING
    normalize_logprob: bool = MISSING
    train_policy_on_hindsight_examples: bool = MISSING
    freeze_conjecturer: bool = MISSING
    agent_path: str | None = None
    fixed_statements_path: str | None = None
    # Without a path, the theory's statement sets are the fixed statements.
    fixed_benchmark: bool = False
    train_on_fixed_statements: bool = False
    max_conjecture_tokens: int = DEFAULT_MAX_TOKENS
    # Like the precision, these two follow the hardware unless they are given.
    task_size: int | None = None
    lanes: int | None = None
    workers: int | None = None
    theory: TheoryConfig = field(default_factory=TheoryConfig)
    agent: AgentConfig = field(default_factory=AgentConfig)
    library: LibrarySettings = field(default_factory=LibrarySettings)
    refutation: RefutationConfig = field(default_factory=RefutationConfig)
    sources: SourcesConfig = field(default_factory=SourcesConfig)
    evaluation: EvaluationConfig = field(default_factory=EvaluationConfig)
    outcomes: OutcomesConfig = field(default_factory=OutcomesConfig)
    job: JobConfig = field(default_factory=JobConfig)

    def learns(self) -> bool:
        is_fixed = self.fixed_benchmark or self.fixed_statements_path is not None
        return self.train_on_fixed_statements or not is_fixed

    def iteration_limit(self) -> int | None:
        if self.iterations is not None:
            return self.iterations
        if not self.learns():
            return 1
        return _DEFAULT_ITERATIONS if self.time_budget is None else None

    def precision(self) -> str:
        return self.agent.policy.precision or "fp32"

    def statements_per_task(self) -> int:
        return self.task_size or DEFAULT_TASK_SIZE

    def threads(self) -> int:
        return self.agent.policy.train_threads or 1

    def phase_seed(self, iteration: int, phase: str) -> int:
        """Each phase has its own seed, so none depends on how much randomness another used."""
        entropy = [self.seed, iteration, _RANDOM_PHASES.index(phase)]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def search_settings(self, seed: int) -> SearchSettings:
        settings = SearchSettings(
            **vars(self.agent.search),
            expansions=self.agent.max_mcts_nodes,
            timeout=self.proof_search_timeout,
            seed=seed,
            prune=self.refutation.enabled,
            precision=self.precision(),
            lanes=self.lanes or 1,
        )
        if not self.sources.subgoals:
            settings.max_subgoals = 0
        if not self.train_policy_on_hindsight_examples:
            settings.max_hindsight = 0
        return settings

    def validate(self) -> None:
        for key, allowed in _CHOICES.items():
            if (value := self._get(key)) is not None and value not in allowed:
                raise InputError(f"{key} must be {' or '.join(allowed)}, not `{value}`")
        for key, (low, high) in _RANGES.items():
            if isinstance(value := self._get(key), int | float) and not low <= value <= high:
                bounds = f"at least {low}" if value < low else f"at most {high}"
                raise InputError(f"{key} must be {bounds}, not {value}")
        for key in _POSITIVE:
            if isinstance(value := self._get(key), int | float) and not 0 < value < math.inf:
                raise InputError(f"{key} must be a positive number, not {value}")
        policy = self.agent.policy
        if policy.n_embd % policy.n_head:
            raise InputError(
                f"agent.policy.n_embd ({policy.n_embd}) must be a multiple of "
                f"agent.policy.n_head ({policy.n_head})"
            )
        Buckets.parse(self.difficulty_buckets)

    def _get(self, key: str) -> object:
        value: object = self
        for part in key.split("."):
            value = getattr(value, part)
        return value


_CHOICES = {
    "task": ("teacher",),
    "agent.policy.type": ("LM", "Uniform"),
    "agent.policy.precision": PRECISIONS,
}
_COUNT, _POSITIVE_COUNT = (0, 2**31), (1, 2**31)
_RANGES: dict[str, tuple[float, float]] = {
    "seed": (0, MAX_SEED),
    "iterations": _COUNT,
    "n_conjectures": _POSITIVE_COUNT,
    "max_conjecture_tokens": (1, 1000),
    "task_size": _POSITIVE_COUNT,
    "lanes": (1, 16),
    "workers": (1, 4096),
    "library.max_lemmas": (1, 10_000),
    "library.max_size": _POSITIVE_COUNT,
    "sources.first_share": (0, 1),
    "evaluation.max_share": (0, 1),
    "agent.search.max_subgoals": _COUNT,
    "evaluation.every": _POSITIVE_COUNT,
    "agent.max_mcts_nodes": (1, MAX_NODES),
    "agent.policy.n_layer": _POSITIVE_COUNT,
    "agent.policy.n_head": _POSITIVE_COUNT,
    "agent.policy.n_embd": _POSITIVE_COUNT,
    "agent.policy.train_iterations": _COUNT,
    "agent.policy.batch_size": _POSITIVE_COUNT,
    "agent.policy.replay_size": _POSITIVE_COUNT,
    "agent.policy.train_threads": (1, 4096),
    "agent.search.leaves_per_batch": _POSITIVE_COUNT,
    "agent.search.uniform_share": (0, 1),
    "agent.search.hint_share": (0, 1),
    "agent.search.discount": (0, 1),
    "agent.search.max_moves": _POSITIVE_COUNT,
    "agent.search.max_hindsight": _COUNT,
    "agent.search.max_lessons": _COUNT,
}
_POSITIVE = ("time_budget", "proof_search_timeout", "agent.policy.lr", "agent.search.exploration")
