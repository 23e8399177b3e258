"""What a command is asked to prove: a statement, a statement file or a problem file's goals."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lemmata._peano import InputError
from lemmata.agent.problems import load_problem
from lemmata.cli.options import load_theory_and_agent, warn_of
from lemmata.logic.files import is_foreign, is_problem_file
from lemmata.logic.statement_files import BadLine, read_lines
from lemmata.logic.theory import NamedStatement, Theory

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


class Targets(NamedTuple):
    theory: Theory
    agent: Agent | None
    lines: list[NamedStatement | BadLine]
    # Whether they are the goals of a problem file, which is also the theory.
    is_problem: bool = False


def load_targets(options: argparse.Namespace) -> Targets:
    """Beside a theory, a file is a statement file unless it reads only as a problem file."""
    target: str = options.target
    if options.theory is None and options.agent is None and is_problem_file(target):
        return _problem(load_problem(target, None), None, target)
    theory, agent = load_theory_and_agent(options)
    lines = _lines(target, theory)
    may_be_problem = is_foreign(target) or (is_problem_file(target) and options.theory is None)
    if not may_be_problem or not any(isinstance(line, BadLine) for line in lines):
        return Targets(theory, agent, lines)
    try:
        own = load_problem(target, agent)
    except InputError:
        if not is_foreign(target) or any(isinstance(line, NamedStatement) for line in lines):
            return Targets(theory, agent, lines)
        raise
    if options.theory is not None:
        print(f"note: {target} has a theory of its own, so --theory is unused", file=sys.stderr)
    return _problem(own, agent, target)


def _problem(theory: Theory, agent: Agent | None, path: str) -> Targets:
    warn_of(theory)
    theory.requiring_goals(path)
    if agent is not None:
        agent.require_theory(theory)
    return Targets(theory, agent, list(theory.goals), is_problem=True)


def _lines(target: str, theory: Theory) -> list[NamedStatement | BadLine]:
    # Unlike its pathlib twin, this is false for a text too long to be a path.
    if os.path.exists(target):  # noqa: PTH110
        return read_lines(Path(target), theory)
    try:
        theory.canonical(target)
    except InputError:
        if target.strip() and not any(bracket in target for bracket in "(["):
            raise InputError(
                f"`{target}` is neither a file nor a statement of the theory"
            ) from None
        raise
    return [NamedStatement("statement", target.strip().removesuffix(".").strip())]
