"""The Atropos environment, in which a language model is rewarded for whole Lean proofs.

  serve      send scored groups to a trainer, through Atropos's `run-api`
  process    write scored groups to a file
  evaluate   print pass@k on the held-out problems

example:
  lemmata rl evaluate --base-url http://127.0.0.1:8080/v1 --model MODEL --samples 8
"""

import argparse
import asyncio
import json
import logging
import os
from typing import Any

from lemmata._peano import InputError
from lemmata.cli.lean_options import add_verifier_options
from lemmata.cli.options import whole_number
from lemmata.logic.spelling import suggestion
from lemmata.rl.problems import BUILT_IN

_PROCESSED_GROUPS = 10
_COUNT = whole_number(1, 2**31)
# Each option's key in the environment's config, which Atropos's own `--env.KEY` names as well.
_SETTINGS: list[tuple[str, str, Any, str]] = [
    ("--problems", "problems", str, f"`{BUILT_IN}` (default), a .jsonl file or a data set's name"),
    ("--train-split", "train_split", str, "default: all that is not held out"),
    ("--eval-split", "eval_split", str, "default: `test`, or else a tenth, by statement"),
    ("--tokenizer", "tokenizer_name", str, "a name or folder (default: the model's name)"),
    ("--group-size", "group_size", _COUNT, "replies to one problem (default: 4)"),
    ("--samples", "eval_samples", _COUNT, "replies to one held-out problem (default: 8)"),
    ("--max-tokens", "max_token_length", _COUNT, "of one reply (default: 2048)"),
    ("--temperature", "temperature", float, "default: 1"),
    ("--server-api", "server_api", str, "`chat` (default), or `generate` for vLLM's own"),
    ("--extra-body", "extra_body", json.loads, "a JSON object of more fields for each request"),
    ("--steps", "total_steps", _COUNT, "serve: trainer steps (1000); process: groups (10)"),
    ("--api-url", "rollout_server_url", str, "of run-api (default: http://localhost:8000)"),
    ("--output", "data_path_to_save_groups", str, "a file for groups, or a folder for evaluate"),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("mode", choices=["serve", "process", "evaluate"])
    add("--base-url", "--openai.base_url", required=True, metavar="URL", help="the model's server")
    add("--model", "--openai.model_name", required=True, metavar="NAME", help="its name there")
    add("--api-key-env", metavar="NAME", help="the variable that holds the server's key, if any")
    for option, key, parse, text in _SETTINGS:
        add(option, f"--env.{key}", dest=key, type=parse, metavar="X", help=text)
    add("--wandb", action="store_true", help="log metrics and a table of rollouts")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="any other Atropos setting")
    add_verifier_options(parser)


def run(options: argparse.Namespace) -> int:
    key = "none" if options.api_key_env is None else os.environ.get(options.api_key_env)
    if not key:
        raise InputError(f"the variable {options.api_key_env} holds no key")

    # It comes first, because it names the extra if that is missing.
    from lemmata.rl import atropos  # isort: skip
    from atroposlib.envs.base import APIServerConfig  # type: ignore[import-untyped]
    from pydantic import ValidationError

    from lemmata.rl import modes

    logging.basicConfig(format="%(message)s", force=True)
    logging.getLogger("lemmata").setLevel(logging.INFO)
    # It sets itself to DEBUG, and reports its status ten times a second.
    logging.getLogger("atroposlib.envs.base").setLevel(logging.WARNING)

    settings, known = _settings(options), atropos.LeanProofConfig.model_fields
    for name in settings.keys() - known.keys():
        raise InputError(f"there is no setting `{name}`{suggestion(name, known)}")
    try:
        config = atropos.LeanProofConfig(**settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][0]}={first['input']}: {first['msg']}") from None
    server = APIServerConfig(base_url=options.base_url, model_name=options.model, api_key=key)
    env = atropos.LeanProofEnv(config, [server])
    with env.verifier:
        print(json.dumps(asyncio.run(getattr(modes, options.mode)(env))))
    return 0


def _settings(options: argparse.Namespace) -> dict[str, Any]:
    given = {key: value for _, key, _, _ in _SETTINGS if (value := vars(options)[key]) is not None}
    if options.mode == "evaluate":
        given["data_dir_to_save_evals"] = given.pop("data_path_to_save_groups", None)
    if options.mode == "process":
        given = {
            "total_steps": _PROCESSED_GROUPS,
            "data_path_to_save_groups": "groups.jsonl",
            "ensure_scores_are_not_same": False,
        } | given
    given |= {
        "project": options.project,
        "jobs": options.jobs,
        "proof_timeout": options.timeout,
        "memory_mb": options.memory,
        "axioms": options.axiom,
        "sandbox": options.sandbox,
        "use_wandb": options.wandb,
    }
    for setting in options.set:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"expected KEY=VALUE after --set, not `{setting}`")
        given[key] = value
    return given
