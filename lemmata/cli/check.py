"""Checks a Peano file or an SMT-LIB script. Exits 0 if all holds, and 1 if not.

Of a theory, which is a file without proofs, it says what it has understood, and warns if a brief
search finds that the axioms contradict each other or leave a sort one element.

examples:
  lemmata check proofs.p
  lemmata check my-theory.p
"""

import argparse
import sys
from pathlib import Path

from lemmata._peano import Engine, InputError
from lemmata.logic.spelling import suggestion
from lemmata.logic.theory import Theory
from lemmata.prover.diagnosis import describe, diagnose
from lemmata.prover.refutation import describe_tester

_SECONDS_TO_DIAGNOSE = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("name", nargs="?", metavar="NAME", help="give this theorem's verdict only")


def run(options: argparse.Namespace) -> int:
    try:
        verdicts, goals, errors, warnings, engine = Engine.check_file(options.file.expanduser())
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if engine is not None and options.name is None:
        _examine(Theory(options.file.stem, engine))
    if options.name is not None:
        hint = suggestion(options.name, (name for name, _ in verdicts))
        verdicts = [(name, error) for name, error in verdicts if name == options.name]
        if not verdicts:
            errors.append(f"{options.file}: no theorem is called `{options.name}`{hint}")

    for message in errors:
        print(message)
    for name, refusal in verdicts:
        print(f"{name}: ok" if refusal is None else f"{name}: FAILED\n{refusal}")
    accepted = sum(refusal is None for _, refusal in verdicts)
    others = f"; {len(errors)} error(s) outside them" if errors else ""
    if goals and options.name is None:
        print(f"{goals} open goal(s), with an empty body: `lemmata prove` searches for proofs")
    print(f"{accepted} of {len(verdicts)} proofs hold{others}")
    return 0 if accepted == len(verdicts) and not errors else 1


def _examine(theory: Theory) -> None:
    description = describe(theory)
    sorts = [each.name + ("" if each.has_equality else " (no `=`)") for each in description.sorts]
    print(f"sorts: {', '.join(sorts) or 'none'}")
    functions = [
        f"{each.name} : {each.ty}{' (defined)' if each.is_defined else ''}"
        for each in description.functions
    ]
    _print_list("functions", functions)
    rules = [f"{each.name}: {each.role}; {', '.join(each.uses)}" for each in description.rules]
    _print_list("rules", rules)
    if description.limits:
        _print_list("limits", description.limits)
    print(describe_tester(theory))
    sys.stdout.flush()
    for finding in diagnose(theory, seconds_left=_SECONDS_TO_DIAGNOSE):
        print(f"warning: {finding}", file=sys.stderr)


def _print_list(title: str, lines: list[str]) -> None:
    print(f"{title}:" if lines else f"{title}: none", *lines, sep="\n  ")
