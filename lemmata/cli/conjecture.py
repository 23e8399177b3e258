"""Samples distinct conjectures, one a line. Without an agent they come from the grammar alone.

example:
  lemmata conjecture --theory groups -n 10
"""

import argparse
import sys

from lemmata.cli.options import add_agent_options, load_theory_and_agent, whole_number
from lemmata.posing.sampling import new_conjectures


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_agent_options(parser)
    parser.add_argument("-n", type=whole_number(0, 2**31), default=10, help="default: %(default)s")


def run(options: argparse.Namespace) -> int:
    theory, agent = load_theory_and_agent(options)
    printed = 0
    for conjecture in new_conjectures(theory, agent, options.n, seed=options.seed):
        print(conjecture)
        printed += 1
    if printed < options.n:
        print(f"new statements ran short after {printed}", file=sys.stderr)
    return 0
