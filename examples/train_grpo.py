"""Trains a chat model on Lean proofs with TRL's GRPO trainer. The verifier is its only reward.

    pip install ".[trl]"
    python examples/train_grpo.py HuggingFaceTB/SmolLM2-135M-Instruct --steps 2

The defaults fit a laptop. To train on what self-play found, add `--problems` with the output of
`lemmata dataset`.
"""

import argparse

import torch
from datasets import Dataset  # type: ignore[import-untyped]
from trl import GRPOConfig, GRPOTrainer  # type: ignore[attr-defined]

from lemmata import InputError
from lemmata.rl import ProofReward, Verifier, load_problems


def train(options: argparse.Namespace) -> None:
    problems = load_problems(options.problems, options.split)
    with Verifier(project=options.project, timeout=30) as verifier:
        reward = ProofReward(verifier)
        config = GRPOConfig(
            output_dir=options.output,
            max_steps=options.steps,
            num_generations=options.group_size,
            per_device_train_batch_size=options.group_size,
            max_completion_length=options.max_tokens,
            bf16=torch.cuda.is_available() and torch.cuda.is_bf16_supported(),
            logging_steps=1,
            report_to="none",
        )
        trainer = GRPOTrainer(
            model=options.model,
            reward_funcs=reward,
            args=config,
            train_dataset=Dataset.from_list([each.to_row() for each in verifier.usable(problems)]),
        )
        trainer.train()
    print(f"{reward.counts['valid']} of {reward.counts.total()} answers were proofs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a name on the Hugging Face hub, or a folder")
    parser.add_argument("--problems", default="builtin", help="or a .jsonl file, or a data set")
    parser.add_argument("--split", default="train")
    parser.add_argument("--project", help="a built Lake project, such as one with Mathlib")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--group-size", type=int, default=4)
    parser.add_argument("--max-tokens", type=int, default=128)
    parser.add_argument("--output", default="outputs/grpo", help="for the checkpoints")
    try:
        train(parser.parse_args())
    except InputError as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
