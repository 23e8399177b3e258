"""The config's keys, each with its type, its range and its default."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from lemmata.agent.settings import MAX_TRAIN_PROCESSES, PORTABLE_NETWORK, Shape
from lemmata.library.settings import LibrarySettings
from lemmata.logic.theory import Theory, shipped_theories
from lemmata.posing.sampling import MAX_TOKENS
from lemmata.posing.settings import SourceSettings
from lemmata.prover.settings import (
    DEFAULT_NODES,
    DEFAULT_TASK_SIZE,
    MAX_SEED,
    Count,
    Positive,
    PositiveCount,
    SearchSettings,
    Share,
    Tuning,
)

_DEFAULT_ITERATIONS = 5
_MAX_LAG = 16
_RANDOM_PHASES = ("conjecture", "search", "train")
Processes = Annotated[int, Meta(ge=1, le=4096)]


def _one_of(*choices: str) -> Meta:
    # OmegaConf has no `Literal`.
    return Meta(pattern=f"^({'|'.join(choices)})$", description=" or ".join(choices))


@dataclass
class TheoryConfig:
    name: str = "propositional-logic"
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
    type: Annotated[str, _one_of("LM", "Uniform")] = "LM"
    network: str = PORTABLE_NETWORK
    n_layer: PositiveCount = 2
    n_head: PositiveCount = 2
    n_embd: PositiveCount = 64
    lr: Positive = 2e-3
    train_iterations: Count = 40
    # In tokens.
    batch_size: PositiveCount = 3072
    replay_size: PositiveCount = 50_000
    # Results depend on these four, so a run settles them at its start and stores them.
    precision: Annotated[str, _one_of("fp32", "bf16")] | None = None
    # The workers', if it is not `precision`.
    search_precision: Annotated[str, _one_of("fp32", "bf16")] | None = None
    train_threads: Processes | None = None
    train_processes: Annotated[int, Meta(ge=1, le=MAX_TRAIN_PROCESSES)] | None = None

    def shape(self) -> Shape | None:
        if self.type != "LM":
            return None
        return Shape(self.n_layer, self.n_head, self.n_embd, self.network)


@dataclass
class AgentConfig:
    max_mcts_nodes: PositiveCount = DEFAULT_NODES
    policy: PolicyConfig = field(default_factory=PolicyConfig)
    search: Tuning = field(default_factory=Tuning)


@dataclass
class EvaluationConfig:
    enabled: bool = True
    every: PositiveCount = 1
    # Under a time budget, evaluations that would take more than this share of it are skipped.
    max_share: Share = 0.04


@dataclass
class RefutationConfig:
    enabled: bool = True


@dataclass
class OutcomesConfig:
    cumulative: bool = True


@dataclass
class PluginsConfig:
    """Each plug-in is a `_target_` with its arguments."""

    sources: dict[str, Any] = field(default_factory=dict)
    filters: dict[str, Any] = field(default_factory=dict)
    scorer: dict[str, Any] | None = None
    admission: dict[str, Any] | None = None
    callbacks: dict[str, Any] = field(default_factory=dict)
    # Modules that register networks.
    imports: list[str] = field(default_factory=list)


@dataclass
class JobConfig:
    wandb_project: str | None = None
    report: bool = True
    # What the job returns to a sweeper.
    metric: str = "proved"


@dataclass
class Config:
    task: Annotated[str, _one_of("teacher")] = "teacher"
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0
    iterations: Count | None = None
    time_budget: Positive | None = None
    # How many iterations old the state that poses and searches is.
    lag: Annotated[int, Meta(ge=0, le=_MAX_LAG)] = 0
    n_conjectures: PositiveCount = 200
    proof_search_timeout: Positive | None = None
    difficulty_buckets: list[Any] = field(
        default_factory=lambda: [{"hard": 20}, {"easy": 50}, {"triv": 100}]
    )
    normalize_logprob: bool = False
    train_policy_on_hindsight_examples: bool = True
    imitate_forward_hindsight: bool = True
    freeze_conjecturer: bool = False
    agent_path: str | None = None
    # A statement file, or a problem file, which is also the theory unless another is chosen.
    goals: str | None = None
    # Theories or folders of them, in place of `theory`, and how long each visit to one lasts.
    theories: list[str] | None = None
    iterations_per_theory: PositiveCount = 3
    fixed_statements_path: str | None = None
    # Without a path, the theory's statement sets are the fixed statements.
    fixed_benchmark: bool = False
    train_on_fixed_statements: bool = False
    # None lets it follow the size of the theory's axioms.
    max_conjecture_tokens: Annotated[int, Meta(ge=1, le=MAX_TOKENS)] | None = None
    # Like the precision, these two follow the hardware unless they are given.
    task_size: PositiveCount | None = None
    lanes: Annotated[int, Meta(ge=1, le=16)] | None = None
    workers: Processes | None = None
    theory: TheoryConfig = field(default_factory=TheoryConfig)
    agent: AgentConfig = field(default_factory=AgentConfig)
    library: LibrarySettings = field(default_factory=LibrarySettings)
    refutation: RefutationConfig = field(default_factory=RefutationConfig)
    sources: SourceSettings = field(default_factory=SourceSettings)
    plugins: PluginsConfig = field(default_factory=PluginsConfig)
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

    def search_precision(self) -> str:
        return self.agent.policy.search_precision or self.precision()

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
            precision=self.search_precision(),
            lanes=self.lanes or 1,
        )
        if not self.sources.subgoals:
            settings.max_subgoals = 0
        if not self.train_policy_on_hindsight_examples:
            settings.max_hindsight = 0
        return settings
