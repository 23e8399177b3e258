"""Options that several commands share."""

from __future__ import annotations

import argparse
import math
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lemmata._peano import InputError, files_read_for
from lemmata.agent.registry import import_modules
from lemmata.logic.theory import Theory
from lemmata.prover.settings import (
    DEFAULT_NODES,
    MAX_NODES,
    MAX_SEED,
    PROBLEM_SECONDS,
    SearchSettings,
)

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"expected a whole number from {low} to {high}")
        return int(text)

    return parse


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("expected a positive number of seconds")
    return float(text)


def add_import_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--import",
        dest="imports",
        action="append",
        default=[],
        metavar="MODULE",
        help="a module that registers a network of your own; it may lie in the current folder",
    )


def import_named(options: argparse.Namespace) -> None:
    if options.imports:
        sys.path.append(str(Path.cwd()))
        import_modules(options.imports)


def add_agent_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--theory", metavar="T", help="a shipped theory or a problem file (default: the agent's)")
    add("--agent", metavar="FILE.pt", help="a checkpoint, a run directory, or `pretrained`")
    add_import_option(parser)
    add_seed_option(parser)


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=whole_number(0, MAX_SEED), default=0, help="default: %(default)s"
    )


def add_search_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--nodes",
        type=whole_number(1, MAX_NODES),
        metavar="N",
        help=f"expansions for one statement (default: {DEFAULT_NODES})",
    )
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help="for one statement")


def search_settings(options: argparse.Namespace, is_problem: bool = False) -> SearchSettings:
    nodes, timeout = (MAX_NODES, PROBLEM_SECONDS) if is_problem else (DEFAULT_NODES, None)
    return SearchSettings(
        expansions=options.nodes or nodes, timeout=options.timeout or timeout, seed=options.seed
    )


def warn_of(theory: Theory) -> None:
    for warning in theory.warnings:
        print(f"warning: {warning}", file=sys.stderr)


def load_theory_and_agent(options: argparse.Namespace) -> tuple[Theory, Agent | None]:
    theory = None if options.theory is None else Theory.load(options.theory)
    if theory is not None:
        warn_of(theory)
    agent = load_agent(options)
    if agent is None:
        if theory is None:
            raise InputError("say which theory to use, with --theory or --agent")
        return theory, None
    agent.require_theory(theory or agent.theory)
    return theory or agent.theory, agent


def load_agent(options: argparse.Namespace) -> Agent | None:
    import_named(options)
    if options.agent is None:
        return None

    from lemmata.agent.agent import Agent
    from lemmata.agent.devices import use_threads

    # Workers use one thread each, and a result should not depend on where it was computed.
    use_threads(1)
    return Agent.load(options.agent)


def require_writable(output: Path, inputs: Sequence[str | None] = ()) -> None:
    if output.is_dir() or not os.access(output.parent, os.W_OK) or not output.parent.is_dir():
        raise InputError(f"cannot write {output}: it is a folder, or in none that can be written")
    if any(os.path.realpath(given) == os.path.realpath(output) for given in filter(None, inputs)):
        raise InputError(f"--output would overwrite the input file {output}")
    importers = [given for given in filter(None, inputs) if given.endswith(".p")]
    for given in importers if output.exists() else []:
        if output.resolve() in map(Path, files_read_for(Path(given))):
            raise InputError(f"--output would overwrite {output}, which {given} imports")
