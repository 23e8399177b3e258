"""Prints a run's theorems as Lean problems, one JSON line each, with a reference proof.

example:
  lemmata dataset outputs/RUN > problems.jsonl && lemmata verify problems.jsonl
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from lemmata.rl.curriculum import problems_of_run
from lemmata.rl.splits import TEST_SHARE


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("expected a number from 0 to 1")
    return float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run directory")
    parser.add_argument(
        "--test-share",
        type=share,
        default=TEST_SHARE,
        metavar="SHARE",
        help="of statements that get the split `test` (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> int:
    counts: Counter[str] = Counter()
    for row in problems_of_run(options.run.expanduser(), options.test_share):
        counts[row["split"]] += 1
        sys.stdout.buffer.write(f"{json.dumps(row, ensure_ascii=False)}\n".encode())
    print(f"{counts['train']} problems to train on, and {counts['test']} held out", file=sys.stderr)
    return 0
