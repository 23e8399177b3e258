"""Prints a Peano file as Lean 4 or Coq. Exits 1, printing nothing, if the file does not check.

Of a run directory it prints the library.

example:
  lemmata export --to lean proofs.p > Proofs.lean && lean Proofs.lean
"""

import argparse
import sys
from pathlib import Path

from lemmata._peano import InputError, export_file
from lemmata.logic.export import Declaration, coq_file, lean_file
from lemmata.run.storage.directory import require_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a Peano file, or a run directory")
    parser.add_argument("--to", choices=["lean", "coq"], required=True)


def run(options: argparse.Namespace) -> int:
    to_lean, path = options.to == "lean", options.file.expanduser()
    if path.is_dir():
        path = _library_of(path)
    try:
        declarations = [Declaration(*each) for each in export_file(path, to_lean)]
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    # Both provers read UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write((lean_file if to_lean else coq_file)(declarations).encode())
    return 0


def _library_of(run: Path) -> Path:
    require_run(run)
    if not (run / "library.p").exists():
        raise InputError(f"the run in {run} has no library.p yet: it has finished no iteration")
    return run / "library.p"
