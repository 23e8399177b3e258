"""Works for Lean's tactic `lemmata?`, which starts it and answers it on standard input."""

import argparse
import os
import sys

from lemmata.aim.solve import Terms
from lemmata.cli.options import seconds
from lemmata.envs.backend import ProverLost
from lemmata.lean.tactic import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--timeout", type=seconds, required=True, metavar="SECONDS")


def run(options: argparse.Namespace) -> int:
    # Python cannot shut down while a thread is reading `sys.stdin`.
    replies = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    try:
        serve(replies, sys.stdout.buffer, Terms(options.timeout))
    except ProverLost:
        return 1
    return 0
