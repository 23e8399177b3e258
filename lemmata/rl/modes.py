"""The three ways to run the Atropos environment. Each gives a summary."""

import asyncio
import logging
from typing import Any

import aiohttp
import tenacity
import wandb

from lemmata._peano import InputError
from lemmata.rl.atropos import LeanProofEnv

_log = logging.getLogger(__name__)


async def serve(env: LeanProofEnv) -> dict[str, Any]:
    address = env.config.rollout_server_url
    _log.info("serving %s; rollouts start once a trainer has registered there", address)
    try:
        await env.env_manager()
    except (aiohttp.ClientError, tenacity.RetryError) as error:
        raise InputError(
            f"the Atropos API does not answer at {address}: "
            "start it with `run-api --host 127.0.0.1 --port PORT`"
        ) from error
    except ValueError as error:
        raise InputError(str(error)) from error
    return dict(env.counts)


async def process(env: LeanProofEnv) -> dict[str, Any]:
    """Tries `total_steps` groups. Atropos's own loop would retry a dead server for ever."""
    await env.setup()
    _start_wandb(env)
    numbers = iter(range(env.config.total_steps))

    async def work() -> None:
        for _ in numbers:
            problem = await env.get_next_item()
            group, _ = await env.collect_trajectories(problem)
            if group is not None:
                await env.handle_send_to_api(group, problem, do_send_to_api=False)
                await env.wandb_log()
                env.curr_step += 1
            elif not env.counts["replies"] and env.sampler.last_failure:
                raise InputError(f"the model's server gives no replies: {env.sampler.last_failure}")

    try:
        await asyncio.gather(*(work() for _ in range(env.max_num_workers)))
    finally:
        env.jsonl_writer.close()
    scored = env.counts["groups"] * env.config.group_size
    rate = env.counts["valid"] / scored if scored else None
    return {"output": env.config.data_path_to_save_groups, "pass_rate": rate, **env.counts}


async def evaluate(env: LeanProofEnv) -> dict[str, Any]:
    env.train = []
    await env.setup()
    _start_wandb(env)
    metrics = await env.evaluate()
    await env.wandb_log()
    return {**metrics, **env.counts}


def _start_wandb(env: LeanProofEnv) -> None:
    if env.config.use_wandb:
        try:
            wandb.init(name=env.config.wandb_name, config=env.config.model_dump(mode="json"))
        except wandb.Error as error:
            raise InputError(f"wandb does not start: {error}") from error
