"""Checks a Peano file. Exits 0 if all holds, and 1 if not.

example:
  lemmata check proofs.p
"""

import argparse
import sys
from pathlib import Path

from lemmata._peano import InputError, check_file
from lemmata.logic.theory import suggestion


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("name", nargs="?", metavar="NAME", help="give this theorem's verdict only")


def run(options: argparse.Namespace) -> int:
    try:
        verdicts, errors = check_file(options.file.expanduser())
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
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
    print(f"{accepted} of {len(verdicts)} proofs hold{others}")
    return 0 if accepted == len(verdicts) and not errors else 1
