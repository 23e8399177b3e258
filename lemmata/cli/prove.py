"""Searches for proofs, with no training. Exits 0 when it ran, whatever it proved.

A problem file, in SMT-LIB, TIP or Peano, needs no --theory. Each of its goals gets ten seconds, and
any number of expansions.

examples:
  lemmata prove reverse.smt2
  lemmata prove --theory nat-mul "[('a : nat) -> (= (+ z 'a) 'a)]"
  lemmata prove --theory groups statements.txt --agent outputs/RUN --output proofs.p
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lemmata._peano import InputError
from lemmata.cli.options import (
    add_agent_options,
    add_search_options,
    require_writable,
    search_settings,
)
from lemmata.cli.targets import load_targets
from lemmata.cli.verdicts import json_line, verdict_text
from lemmata.logic.files import write_atomically
from lemmata.logic.lemmas import cited, library_file, offers
from lemmata.logic.scripts import Theorem
from lemmata.logic.statement_files import BadLine
from lemmata.logic.theory import NamedStatement, Theory
from lemmata.prover.refutation import Hunt, describe_tester
from lemmata.prover.results import SearchResult, qualified
from lemmata.prover.search import refutations, settle
from lemmata.prover.settings import DEFAULT_TASK_SIZE, GPU_LANES, GPU_TASK_SIZE, SearchSettings

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="FILE-or-STATEMENT")
    add_agent_options(parser)
    add_search_options(parser)
    add("--uniform", action="store_true", help="search without the agent's network")
    add("--no-library", action="store_true", help="leave out the agent's lemmas")
    add("--no-refute", action="store_true", help="only search; look for no counterexample")
    add("--output", type=Path, metavar="FILE.p", help="write the theory and the proofs found")
    add("--keep-going", action="store_true", help="report bad lines as errors, and search the rest")
    add("--json", action="store_true", help="print one line of JSON a statement")


def run(options: argparse.Namespace) -> int:
    theory, agent, lines, is_problem = load_targets(options)
    statements = [line for line in lines if isinstance(line, NamedStatement)]
    bad_lines = [line for line in lines if isinstance(line, BadLine)]
    if bad_lines and not options.keep_going:
        advice = ["--keep-going searches the other lines"] if statements else []
        raise InputError("\n".join([*(line.error for line in bad_lines), *advice]))
    shown = json_line if options.json else verdict_text
    for line in bad_lines:
        failed = SearchResult(line.text, "error", error=line.error)
        print(shown(line.name, failed))
    if options.output is not None:
        require_writable(options.output, [options.target, options.theory, options.agent])
    settings = search_settings(options, is_problem).without_harvest()
    texts = [statement.text for statement in statements]
    if agent is not None and (seen := agent.count_trained_on(texts, theory)):
        print(f"note: the agent was trained on {seen} of these statements", file=sys.stderr)

    lemmas = [] if agent is None or options.no_library else agent.lemmas_for(theory)
    if agent is not None and not options.no_library and theory.source != agent.theory.source:
        _note_lemmas(agent, len(lemmas))
    refuted = [None] * len(texts) if options.no_refute else refutations(theory, texts)
    open_texts = [text for text, result in zip(texts, refuted, strict=True) if result is None]
    rules, policy = theory.with_lemmas(offers(lemmas)), None if options.uniform else agent

    theorems, used = [], set[str]()
    refutes, is_unsettled = not options.no_refute, False
    if is_problem:
        searched = (settle(rules, text, settings, policy, refutes) for text in open_texts)
    else:
        searched = _search(rules, open_texts, settings, policy, options.imports)
    try:
        with closing(searched):
            for statement, refutation in zip(statements, refuted, strict=True):
                result = refutation or next(searched)
                if refutes and not is_problem and result.status == "unknown":
                    result = Hunt(theory, statement.text, settings).conclude(result)
                result = qualified(result, theory)
                is_unsettled |= result.status in ("unknown", "timeout")
                if found := result.found:
                    theorems.append(Theorem(statement.name, found.statement, found.script))
                    used.update(found.rules)
                print(shown(statement.name, result), flush=True)
    finally:
        # An interrupted search keeps what it has proved, and replaces no file with an empty one.
        if options.output is not None and (theorems or sys.exception() is None):
            write_atomically(options.output, library_file(theory, cited(lemmas, used), theorems))
    if is_problem and refutes and is_unsettled and theory.engine.tester() in (None, "sifting"):
        print(f"note: {describe_tester(theory)}", file=sys.stderr)
    print(f"proved {len(theorems)} of {len(lines)}", file=sys.stderr if options.json else None)
    return 0


def _note_lemmas(agent: Agent, used: int) -> None:
    if agent.shelves and not used:
        print("note: the agent has no lemmas for this theory", file=sys.stderr)
    elif not agent.shelves and used < len(agent.lemmas):
        carried = f"{used} of the agent's {len(agent.lemmas)} lemmas are used"
        others = "the others do not check in this theory, or it has taken their names"
        print(f"note: {carried}; {others}", file=sys.stderr)


def _search(
    theory: Theory,
    texts: Sequence[str],
    settings: SearchSettings,
    agent: Agent | None,
    imports: Sequence[str],
) -> Generator[SearchResult]:
    # A problem file needs none of these, and importing them takes longer than an easy proof.
    from lemmata.cluster.courier import Courier
    from lemmata.cluster.delivery import Delivery
    from lemmata.cluster.local import LocalTransport, default_workers
    from lemmata.cluster.task import Weights, make_tasks

    weights, gpus = Weights.of(agent), 0 if agent is None else agent.gpus()
    settings.lanes, size = (GPU_LANES, GPU_TASK_SIZE) if gpus else (1, DEFAULT_TASK_SIZE)
    tasks = make_tasks(theory, texts, settings, weights, size)
    if len(tasks) == 1:
        yield from tasks[0].run(agent)
        return
    warn = partial(print, "warning:", file=sys.stderr)
    with closing(Courier(LocalTransport(default_workers(gpus), imports), warn)) as courier:
        for results in Delivery(courier, theory, weights, tasks):
            yield from results
