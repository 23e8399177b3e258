"""Proves the goals of problem files, inventing the lemmas that they need, or refutes them.

Exits 0 if any goal was tried, whatever became of it. On Ctrl-C it prints what it has.
With DISTRIBUTED=1 the files go to Celery workers.

examples:
  lemmata solve flatten.smt2
  lemmata solve problems/*.smt2 --timeout 10 --json --output proofs
  lemmata solve --theory rings.p laws.txt
  lemmata solve Lists.lean --output Proved.lean
"""

from __future__ import annotations

import argparse
import dataclasses
import os
import sys
import textwrap
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lemmata._peano import EngineError, InputError
from lemmata.agent.shipped import PRETRAINED_FILE, locate
from lemmata.aim.campaign import Campaign
from lemmata.aim.settings import Plan
from lemmata.aim.solution import Solution, Solved
from lemmata.aim.solve import DEFAULT_SECONDS, Terms, read_problem, solve_file, solve_goals
from lemmata.cli.interrupts import awaited, ending_early
from lemmata.cli.options import (
    add_agent_options,
    load_agent,
    load_theory_and_agent,
    require_writable,
    seconds,
    whole_number,
)
from lemmata.cli.verdicts import json_line, verdict_text
from lemmata.cluster.choice import connect, is_distributed
from lemmata.logic.files import is_foreign, is_lean, write_atomically
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import NamedStatement, Theory

if TYPE_CHECKING:
    from lemmata.lean.solve import SolvedFile

# Progress is shown only for a file that has taken so many seconds.
_QUIET_SECONDS = 1.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="problem files; with --theory, statement files")
    add_agent_options(parser)
    add(
        "--timeout",
        type=seconds,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help="for each file (default: 60)",
    )
    add(
        "--jobs",
        type=whole_number(1, 4096),
        metavar="N",
        help="files at once (default: one a core)",
    )
    add("--uniform", action="store_true", help="search without the agent's network")
    add("--output", type=Path, metavar="PATH", help="the proofs; for several inputs, a folder")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help="print one line of JSON a goal")
    form("--smt", action="store_true", help="print only unsat, sat or unknown")


def run(options: argparse.Namespace) -> int:
    outputs = _outputs(options.files, options.output, [options.theory, options.agent])
    # Each campaign loads the shipped agent itself, once it needs it.
    is_shipped = options.agent is not None and locate(options.agent) == PRETRAINED_FILE
    options.agent = None if is_shipped else options.agent
    theory, agent = (
        (None, load_agent(options)) if options.theory is None else load_theory_and_agent(options)
    )
    agent = None if options.uniform else agent
    plan = Plan(pretrained=is_shipped and not options.uniform)
    terms = Terms(options.timeout, options.seed, agent, plan, on_round=_progress())
    is_alone = len(options.files) == 1 and not options.json
    # Threads do, since the engine releases the interpreter's lock. A network serves only one.
    jobs = 1 if agent else options.jobs or len(os.sched_getaffinity(0))
    solutions: list[Solution] = []
    with ExitStack() as stack:
        here = partial(_solve, theory, terms, is_alone=is_alone)
        work: Callable[[str], Solved | SolvedFile] = here
        # A Lean file needs its project, which a worker has not.
        if is_distributed() and (sent := [it for it in options.files if not is_lean(it)]):
            work, jobs = _on_workers(stack, sent, theory, terms, is_alone), 1
        pool = stack.enter_context(ThreadPoolExecutor(jobs))
        futures = [pool.submit(here if is_lean(file) else work, file) for file in options.files]
        stack.callback(terms.cancelled.set)
        with ending_early(terms.cancelled):
            for future, output in zip(futures, outputs, strict=True):
                solutions += _hand_over(awaited(future), output, options)
            proved = sum(each.status == "proved" for each in solutions)
            summary = f"proved {proved} of {len(solutions)}"
            print(summary, file=sys.stderr if options.json or options.smt else None)
    return 0 if any(each.status != "error" for each in solutions) else 2


def _solve(theory: Theory | None, terms: Terms, file: str, is_alone: bool) -> Solved | SolvedFile:
    """A file that cannot be read or worked on is a row among others, and else an error."""
    if terms.cancelled.is_set():
        return Solved([], None)
    try:
        if theory is not None and (stated := _statements(file, theory)) is not None:
            return solve_goals(theory, stated, terms, file)
        if is_lean(file):
            from lemmata.lean.solve import solve_lean

            if terms.agent is not None or terms.plan.pretrained:
                print(f"note: {file} is solved without the agent", file=sys.stderr)
            unaided = dataclasses.replace(terms, plan=Plan())
            return solve_lean(file, unaided, partial(print, file=sys.stderr, flush=True))
        return solve_file(file, terms)
    except (InputError, EngineError) as error:
        if is_alone:
            raise
        return Solved([Solution("", "error", error=str(error), name=file, file=file)], None)


def _statements(file: str, theory: Theory) -> list[NamedStatement] | None:
    """None for a problem file that does not read as a statement file."""
    try:
        return read_statements(Path(file), theory)
    except InputError:
        if not is_foreign(file):
            raise
    print(f"note: {file} has a theory of its own, so --theory is unused", file=sys.stderr)
    return None


def _on_workers(
    stack: ExitStack, files: Sequence[str], theory: Theory | None, terms: Terms, is_alone: bool
) -> Callable[[str], Solved]:
    """What it gives is to be called with each of `files` in turn."""
    from lemmata.cluster.courier import Courier
    from lemmata.cluster.spread import Spread

    def read(file: str) -> tuple[Theory, Sequence[NamedStatement]]:
        if theory is not None and (stated := _statements(file, theory)) is not None:
            return theory, stated
        problem = read_problem(file, terms)
        return problem, problem.goals

    def warn(message: str) -> None:
        print(f"warning: {message}", file=sys.stderr, flush=True)

    if is_alone:
        read(files[0])
    courier = stack.enter_context(closing(Courier(connect(warn), warn)))
    results = Spread(courier, files, read, terms).results()
    return lambda _: next(results)


def _outputs(
    files: Sequence[str], output: Path | None, others: list[str | None]
) -> list[Path | None]:
    """Below a folder, each keeps its path below the inputs' common folder."""
    if output is None:
        return [None] * len(files)
    if len(files) == 1:
        if output.suffix.lower() == ".smt2":
            raise InputError(f"the proofs are written as Peano, so {output} needs another ending")
        # A Lean file is only added to, so it may be named as its own output.
        require_writable(output, others if is_lean(files[0]) else [*files, *others])
        return [output]
    inputs = [Path(os.path.abspath(file)) for file in files]  # noqa: PTH100
    common = Path(os.path.commonpath([each.parent for each in inputs]))
    paths = [output / each.relative_to(common) for each in inputs]
    paths = [path if is_lean(path) else path.with_suffix(".p") for path in paths]
    if len(set(paths)) < len(set(inputs)):
        raise InputError("two inputs differ only in their endings, so they would have one output")
    if output.exists() and not output.is_dir():
        raise InputError(f"with several inputs --output is a folder, and {output} is none")
    protected = {os.path.realpath(each) for each in (*files, *filter(None, others))}
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        require_writable(path, [str(path)] if os.path.realpath(path) in protected else [])
    return [*paths]


def _progress() -> Callable[[str | None, Campaign], None]:
    started = time.monotonic()

    def show(file: str | None, campaign: Campaign) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            settled = sum(not goal.is_open() for goal in campaign.goals)
            counts = (
                f"{len(campaign.stock.lemmas)} theorems, {campaign.effort.expansions} expansions"
            )
            state = f"round {campaign.effort.round}, {settled} of {len(campaign.goals)} settled"
            print(f"{file}: {state}, {counts}", file=sys.stderr, flush=True)

    return show


def _hand_over(
    solved: Solved | SolvedFile, output: Path | None, options: argparse.Namespace
) -> Sequence[Solution]:
    shown: set[str] = set()
    for each in solved.solutions:
        if options.json:
            stuck = {} if each.status in ("proved", "refuted") else {"stuck": each.stuck}
            more = each.further_fields() | stuck
            print(json_line(each.name, each, file=each.file, lemmas=each.lemmas, **more))
        elif options.smt:
            print(_answer(each))
            if each.error:
                print(f"error: {each.error}", file=sys.stderr)
        else:
            print(_text(each, shown, has_company=len(options.files) > 1))
    sys.stdout.flush()
    # An interrupted run replaces no file with one that has no proof.
    if output is not None and (any(each.found for each in solved.solutions) or not output.exists()):
        if not isinstance(solved, Solved):
            solved.edited.write(output)
        elif solved.text is not None:
            write_atomically(output, solved.text)
    return solved.solutions


def _answer(solution: Solution) -> str:
    """Equations that are only assumed may have no model, and then neither has the script."""
    if solution.status == "refuted" and not solution.assumed:
        return "sat"
    return "unsat" if solution.status == "proved" else "unknown"


def _text(solution: Solution, shown: set[str], has_company: bool) -> str:
    """The lemmas that are not yet `shown`, and then the verdict."""
    new = [text for text in solution.lemma_texts() if text not in shown]
    shown.update(new)
    is_named = has_company and solution.name != solution.file
    verdict = verdict_text(
        f"{solution.file}: {solution.name}" if is_named else solution.name, solution
    )
    stuck = "".join(f"\nstuck at {text}" for text in solution.stuck)
    notes = "".join(f"\nnote: {text}" for text in solution.notes)
    return "".join(new) + verdict + textwrap.indent(stuck + notes, 4 * " ")
