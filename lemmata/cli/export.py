"""Prints a Peano or SMT-LIB file as Lean 4 or Coq.

Exits 1, printing nothing, if the file does not check. An open goal becomes `sorry` or `Admitted`.
Of a run directory it prints the library.

example:
  lemmata export --to lean proofs.p > Proofs.lean && lean Proofs.lean
"""

import argparse
import sys
from pathlib import Path

from lemmata._peano import InputError
from lemmata.logic.carrying import LIBRARIES
from lemmata.logic.export import exported_file
from lemmata.run.storage.directory import require_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a .p or .smt2 file, or a run directory"
    )
    parser.add_argument("--to", choices=["lean", "coq"], required=True)


def run(options: argparse.Namespace) -> int:
    to_lean, path = options.to == "lean", options.file.expanduser()
    if path.is_dir():
        path = _library_of(path)
    try:
        text = exported_file(path, to_lean)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    # Both provers read UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(text.encode())
    return 0


def _library_of(run: Path) -> Path:
    require_run(run)
    if not (run / "library.p").exists():
        raise InputError(f"the run in {run} has no library.p yet: it has finished no iteration")
    if (run / LIBRARIES).is_dir():
        said = f"this is the last theory visited; {run / LIBRARIES} has a file for each"
        print(f"note: {said}", file=sys.stderr)
    return run / "library.p"
