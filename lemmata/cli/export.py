"""Prints a Peano file as Lean 4 or Coq. Exits 1, printing nothing, if the file does not check.

example:
  lemmata export --to lean proofs.p > Proofs.lean && lean Proofs.lean
"""

import argparse
import sys
from pathlib import Path

from lemmata._peano import InputError, export_file
from lemmata.logic.export import Declaration, coq_file, lean_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--to", choices=["lean", "coq"], required=True)


def run(options: argparse.Namespace) -> int:
    to_lean = options.to == "lean"
    try:
        declarations = [
            Declaration(*each) for each in export_file(options.file.expanduser(), to_lean)
        ]
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    # Both provers read UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write((lean_file if to_lean else coq_file)(declarations).encode())
    return 0
