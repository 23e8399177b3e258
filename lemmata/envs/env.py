"""A single environment, on a prover that it shares with those before and after it."""

from lemmata.envs.episode import Episode
from lemmata.envs.problem import Problem
from lemmata.envs.settings import (
    DEFAULT_MEMORY_MB,
    DEFAULT_OPEN_TIMEOUT,
    DEFAULT_TIMEOUT,
    Retrieval,
    Rewards,
    require_count,
)
from lemmata.envs.supply import shared_stable


class ProofEnv(Episode):
    """One theorem to prove. It opens at once, and raises `InputError` if it cannot.

    `timeout` bounds a step, and `open_timeout` the loading of what precedes the theorem.
    `max_proof_depth` scales the depth penalty, and `max_steps` truncates the episode.
    """

    def __init__(
        self,
        problem: Problem,
        *,
        max_proof_depth: int = 10,
        max_steps: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        open_timeout: float = DEFAULT_OPEN_TIMEOUT,
        memory_mb: int = DEFAULT_MEMORY_MB,
        rewards: Rewards | None = None,
        retrieval: Retrieval | None = None,
    ) -> None:
        require_count("memory_mb", memory_mb)
        super().__init__(
            problem,
            shared_stable(memory_mb),
            max_proof_depth=max_proof_depth,
            max_steps=max_steps,
            timeout=timeout,
            open_timeout=open_timeout,
            rewards=rewards,
            retrieval=retrieval,
        )
        self.reset()
