"""Prints the laws that it finds and proves about a theory's functions, the most useful first.

examples:
  lemmata discover lists.smt2
  lemmata discover nat-mul --timeout 20 --output laws.p
  lemmata discover Lists.lean
"""

import argparse
import json
import sys
import threading
from functools import partial
from pathlib import Path

from lemmata.aim.discover import DEFAULT_SECONDS, discover
from lemmata.aim.solve import Terms
from lemmata.cli.interrupts import ending_early
from lemmata.cli.options import add_seed_option, require_writable, seconds, warn_of
from lemmata.logic.files import is_lean, write_atomically
from lemmata.logic.lemmas import library_file
from lemmata.logic.theory import Theory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("theory", metavar="FILE", help="a problem file or a shipped theory; its goals are ignored")
    add("--timeout", type=seconds, default=DEFAULT_SECONDS, metavar="SECONDS", help="default: 5")
    add_seed_option(parser)
    add("--output", type=Path, metavar="FILE", help="write the theory, the laws and their proofs")
    add("--json", action="store_true", help="print one line of JSON a law")


def run(options: argparse.Namespace) -> int:
    if is_lean(options.theory):
        return _run_on_lean(options)
    theory = Theory.load(options.theory)
    warn_of(theory)
    if options.output is not None:
        require_writable(options.output, [options.theory])
    with ending_early(cancelled := threading.Event()):
        laws, lemmas = discover(theory, options.timeout, options.seed, cancelled=cancelled)
        for law in laws:
            row = {"name": law.name, "statement": law.statement, "proof": law.script}
            line = json.dumps(row | {"assumed": theory.assumed})
            print(line if options.json else f"{law.name}. {law.statement}")
        if options.output is not None:
            write_atomically(options.output, library_file(theory, lemmas))
    return 0


def _run_on_lean(options: argparse.Namespace) -> int:
    from lemmata.lean.discover import discover_lean
    from lemmata.lean.site import Style

    if options.output is not None:
        require_writable(options.output)
    report = partial(print, file=sys.stderr)
    terms = Terms(options.timeout, options.seed)
    with ending_early(terms.cancelled):
        laws, edited = discover_lean(options.theory, terms, report)
        for law in laws:
            row = {
                "name": law.name,
                "statement": law.statement,
                "proof": law.proof.text.splitlines(),
            }
            line = json.dumps(row | {"assumed": []})
            print(line if options.json else f"{Style().theorem(law)}\n")
        # An interrupted run replaces no file with one that has no law.
        if options.output is not None and (laws or not terms.cancelled.is_set()):
            edited.write(options.output)
    return 0
