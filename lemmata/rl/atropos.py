"""An Atropos environment: groups of whole Lean proofs, scored by the verifier."""

import asyncio
import logging
import math
import random
import time
from collections import Counter, deque
from collections.abc import Sequence
from typing import Any, Literal

from lemmata._peano import InputError
from lemmata.envs.extras import require_extra
from lemmata.envs.settings import DEFAULT_MEMORY_MB, DEFAULT_TIMEOUT
from lemmata.rl.evaluation import pass_at_k, pass_rates
from lemmata.rl.lean_problem import LeanProblem
from lemmata.rl.problems import BUILT_IN, load_problems
from lemmata.rl.splits import train_and_test
from lemmata.rl.verifier import Verdict, Verifier

require_extra("atropos", "atroposlib", "The Atropos environment")

import openai  # noqa: E402
import wandb  # noqa: E402
from atroposlib.envs.base import (  # type: ignore[import-untyped]  # noqa: E402
    APIServerConfig,
    BaseEnv,
    BaseEnvConfig,
)
from pydantic import Field  # noqa: E402

from lemmata.rl.sampling import Sampler  # noqa: E402
from lemmata.rl.servers import ChatServer, GenerateServer, Reply, Server  # noqa: E402
from lemmata.rl.tokens import Encoder  # noqa: E402

__all__ = ["LeanProofConfig", "LeanProofEnv", "pass_at_k"]

_log = logging.getLogger(__name__)
_ROLLOUT_COLUMNS = ["problem", "statement", "answer", "score", "status", "error"]


class LeanProofConfig(BaseEnvConfig):  # type: ignore[misc]
    problems: str = Field(BUILT_IN, description="`builtin`, a JSON Lines file, or a data set")
    train_split: str | None = Field(None, description="Default: all that is not held out")
    eval_split: str | None = Field(None, description="Default: `test`, or a tenth by statement")
    eval_samples: int = Field(8, ge=1, description="Replies for each held-out problem")
    project: str | None = Field(None, description="A built Lake project, for Mathlib")
    proof_timeout: float = Field(DEFAULT_TIMEOUT, gt=0)
    jobs: int | None = Field(None, ge=1, description="Lean processes; default: one a core")
    memory_mb: int = Field(DEFAULT_MEMORY_MB, ge=1, description="For each Lean process")
    sandbox: bool | None = Field(None, description="Default: where bubblewrap works")
    axioms: list[str] = Field([], description="Allowed besides the standard three")
    server_api: Literal["chat", "generate"] = Field("chat", description="OpenAI's, or vLLM's own")
    temperature: float = Field(1.0, ge=0)
    extra_body: dict[str, Any] = Field({}, description="More fields for each request")
    retries: int = Field(4, ge=0, description="Failed requests before a group is dropped")
    seed: int = Field(0, description="For the order of the problems")
    # Atropos's own defaults name a particular model, and report to wandb.
    tokenizer_name: str = Field("", description="Default: the model's name")
    use_wandb: bool = False
    wandb_name: str | None = "lean_proofs"
    include_messages: bool = True


class LeanProofEnv(BaseEnv):  # type: ignore[misc]
    name = "lean_proofs"
    env_config_cls: Any = LeanProofConfig
    config: LeanProofConfig

    def __init__(
        self,
        config: LeanProofConfig,
        server_configs: Sequence[APIServerConfig],
        slurm: bool = False,
        testing: bool = False,
    ) -> None:
        # Without an address, OpenAI's client would turn to OpenAI.
        servers = list(server_configs) if isinstance(server_configs, Sequence) else [server_configs]
        if not servers or not all(_is_chosen(server) for server in servers):
            raise InputError(
                "give each server its base_url, as http://HOST:PORT/v1, and model_name"
            )
        servers = [each.model_copy(update={"api_key": each.api_key or "none"}) for each in servers]
        config.tokenizer_name = config.tokenizer_name or servers[0].model_name
        problems = load_problems(config.problems)
        self.train, self.test = train_and_test(problems, config.train_split, config.eval_split)
        try:
            super().__init__(config, servers, slurm=slurm, testing=testing)
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot load the tokenizer `{config.tokenizer_name}`: {error}"
            ) from error
        if not self.tokenizer.chat_template:
            raise InputError(f"the tokenizer `{config.tokenizer_name}` has no chat template")
        # Atropos's own client retries nine times over, and takes a short reply for an error.
        models = [_server(each.config, config.server_api) for each in self.server.servers]
        self.sampler = Sampler(models, config.retries, config.temperature, config.extra_body)
        self._encoder = Encoder(self.tokenizer)
        self.verifier = Verifier(
            jobs=config.jobs,
            timeout=config.proof_timeout,
            project=config.project,
            axioms=config.axioms,
            memory_mb=config.memory_mb,
            sandbox=config.sandbox,
        )
        # Of verdicts by status, of groups, and of what the sampler met.
        self.counts: Counter[str] = self.sampler.counts
        self._order = random.Random(config.seed)
        self._queue: list[LeanProblem] = []
        self._rollouts: deque[list[Any]] = deque(maxlen=config.num_rollouts_to_keep)
        self._scores: list[float] = []
        self._evaluation: dict[str, float] = {}

    @classmethod
    def config_init(cls) -> tuple[LeanProofConfig, list[APIServerConfig]]:
        return LeanProofConfig(), [APIServerConfig(base_url="", model_name="")]

    async def setup(self) -> None:
        usable = set(await asyncio.to_thread(self.verifier.usable, self.train + self.test))
        self.train = [each for each in self.train if each in usable]
        self.test = [each for each in self.test if each in usable]
        _log.info("%d problems elaborate, of which %d are held out", len(usable), len(self.test))

    async def get_next_item(self) -> LeanProblem:
        if not self.train:
            raise InputError("no problem is left to train on besides the held-out ones")
        self._queue = self._queue or self._order.sample(self.train, len(self.train))
        return self._queue.pop()

    async def collect_trajectories(self, item: LeanProblem) -> tuple[Any, list[Any]]:
        """A whole group or none: Atropos holds back any of another size in silence."""
        prompt, size = self._encoder.prompt(item.messages()), self.config.group_size
        # The trainer's limit is on whole sequences, and Atropos wants them below it.
        limit = self.max_token_len - 1 if self.max_token_len > 0 else math.inf
        room = int(min(self.config.max_token_length, limit - len(prompt.tokens + prompt.ending)))
        if room < 1:
            return self._dropped(item, "too_long", "its prompt fills the trainer's limit")
        replies = await self.sampler.sample(prompt, size, room, for_training=True)
        if len(replies) < size:
            failure = self.sampler.last_failure
            cause = f"last server failure: {failure}" if failure else f"the limit is {room} tokens"
            reason = f"{len(replies)} of {size} replies are whole; {cause}"
            return self._dropped(item, "incomplete", reason)
        rollouts = [self._encoder.rollout(prompt, reply) for reply in replies]
        logprobs = [each.logprobs for each in rollouts if each.logprobs is not None]
        # A trainer would take the gaps in a batch for probabilities.
        if len(logprobs) < size and (logprobs or self.counts["groups_with_logprobs"]):
            return self._dropped(item, "unaligned", "log-probabilities do not match their reply")
        if max(len(each.tokens) for each in rollouts) > limit:
            return self._dropped(item, "too_long", "a reply exceeds the trainer's limit")
        verdicts = await self._verify(item, replies)
        scores = [each.reward for each in verdicts if each.reward is not None]
        if len(scores) < size:
            failure = next(each.error for each in verdicts if each.reward is None)
            return self._dropped(item, "unverified", f"the verifier failed: {failure}")
        self._record(item, replies, verdicts, has_logprobs=bool(logprobs))
        group: dict[str, Any] = {
            "tokens": [each.tokens for each in rollouts],
            "masks": [each.mask for each in rollouts],
            "scores": scores,
            # If there are none it is empty: the example trainer's loader crashes on None.
            "inference_logprobs": logprobs,
            "generation_params": {"temperature": self.config.temperature},
        }
        if self.config.include_messages:
            answers = ({"role": "assistant", "content": reply.text} for reply in replies)
            group["messages"] = [[*prompt.messages, answer] for answer in answers]
        return group, []

    async def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        """pass@k on the held-out problems. An empty or cut-off reply is a miss, not redrawn."""
        if not self.test:
            raise InputError("no problem is held out: give some the split `test`, or name a split")
        started, size = time.time(), self.config.eval_samples
        turns = asyncio.Semaphore(self.config.max_eval_workers)
        samples: list[dict[str, Any]] = []

        async def successes(problem: LeanProblem) -> int | None:
            async with turns:
                prompt, room = (
                    self._encoder.prompt(problem.messages()),
                    self.config.max_token_length,
                )
                replies = await self.sampler.sample(prompt, size, room, for_training=False)
            whole = [reply for reply in replies if not reply.defect]
            verdicts = await self._verify(problem, whole)
            for (text, _, _), (status, error, _) in zip(whole, verdicts, strict=True):
                samples.append(
                    {"name": problem.name, "answer": text, "status": status, "error": error}
                )
            is_fair = len(replies) == size and all(each.reward is not None for each in verdicts)
            return sum(each.valid for each in verdicts) if is_fair else None

        found = [n for n in await asyncio.gather(*map(successes, self.test)) if n is not None]
        if not found:
            reason = self.sampler.last_failure or samples[0]["error"]
            raise InputError(f"no problem could be evaluated: {reason}")
        metrics = pass_rates(size, found)
        metrics |= {"problems": len(found), "unscored_problems": len(self.test) - len(found)}
        self._evaluation = {f"eval/{name}": value for name, value in metrics.items()}
        if self.config.data_dir_to_save_evals is not None:
            await self.evaluate_log(metrics, start_time=started, samples=samples, verbose=False)
        return metrics

    async def add_rollouts_for_wandb(self, scored_data: Any, item: Any = None) -> None:
        """They are kept when scored, so the table also has the groups that teach nothing."""

    async def create_rollout_table(self, wandb_metrics: dict[str, Any]) -> dict[str, Any]:
        if self._rollouts and self.config.use_wandb:
            wandb_metrics["train/rollouts"] = wandb.Table([*_ROLLOUT_COLUMNS], list(self._rollouts))
            self._rollouts.clear()
        return wandb_metrics

    async def wandb_log(self, wandb_metrics: dict[str, Any] | None = None) -> None:
        metrics = (wandb_metrics or {}) | self._evaluation
        metrics |= {f"counts/{name}": count for name, count in self.counts.items()}
        if self._scores:
            metrics["train/pass_rate"] = sum(self._scores) / len(self._scores)
        self._scores, self._evaluation = [], {}
        await super().wandb_log(metrics)

    async def _verify(self, problem: LeanProblem, replies: Sequence[Reply]) -> list[Verdict]:
        return await asyncio.gather(*(self.verifier.verify_async(problem, r.text) for r in replies))

    def _dropped(self, problem: LeanProblem, kind: str, reason: str) -> tuple[None, list[Any]]:
        self.counts[f"{kind}_groups"] += 1
        _log.warning("warning: dropped a group for %s: %s", problem.name, reason)
        return None, []

    def _record(
        self,
        problem: LeanProblem,
        replies: Sequence[Reply],
        verdicts: Sequence[Verdict],
        has_logprobs: bool,
    ) -> None:
        if not has_logprobs and not self.counts["groups"]:
            _log.warning("warning: the server gives no log-probabilities, which some trainers need")
        self.counts.update(["groups", *["groups_with_logprobs"] * has_logprobs])
        for reply, verdict in zip(replies, verdicts, strict=True):
            self.counts[verdict.status] += 1
            self._scores.append(float(verdict.valid))
            about = [verdict.reward, verdict.status, verdict.error or ""]
            self._rollouts.append([problem.name, problem.formal_statement, reply.text, *about])


def _is_chosen(server: object) -> bool:
    address, model = getattr(server, "base_url", None) or "", getattr(server, "model_name", "")
    return address.startswith(("http://", "https://")) and bool(model)


def _server(server: APIServerConfig, api: str) -> Server:
    client = openai.AsyncOpenAI(
        base_url=server.base_url, api_key=server.api_key, timeout=server.timeout, max_retries=0
    )
    return ChatServer(client, server.model_name) if api == "chat" else GenerateServer(client)
