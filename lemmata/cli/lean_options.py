"""Options of the commands that verify Lean proofs."""

import argparse

from lemmata.cli.options import seconds, whole_number
from lemmata.envs.settings import DEFAULT_MEMORY_MB, DEFAULT_TIMEOUT


def add_verifier_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("Lean").add_argument
    add("--project", metavar="DIR", help="a built Lake project, such as one with Mathlib")
    add("--jobs", type=whole_number(1, 4096), metavar="N", help="processes (default: one a core)")
    add(
        "--timeout",
        type=seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for one proof (default: %(default)g)",
    )
    add(
        "--memory",
        type=whole_number(1, 2**30),
        default=DEFAULT_MEMORY_MB,
        metavar="MB",
        help="for one process (default: %(default)s)",
    )
    add("--axiom", action="append", default=[], metavar="NAME", help="allow this axiom too")
    add(
        "--sandbox",
        action=argparse.BooleanOptionalAction,
        help="require bubblewrap, or do without (default: use it where it works)",
    )
