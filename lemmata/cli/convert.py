"""Prints an SMT-LIB, TIP or Lean problem as Peano, with each goal as a theorem with an empty body.

example:
  lemmata convert reverse.smt2 > reverse.p
"""

import argparse
import sys
from pathlib import Path

from lemmata._peano import convert_file
from lemmata.cli.options import warn_of
from lemmata.logic.files import is_lean
from lemmata.logic.scripts import Theorem, peano_file
from lemmata.logic.theory import Theory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("--all", action="store_true", help="keep the functions that cannot bear on the goal")


def run(options: argparse.Namespace) -> int:
    path = options.file.expanduser()
    if is_lean(path):
        warn_of(theory := Theory.load(path))
        text = peano_file(theory, (Theorem(*goal, []) for goal in theory.goals))
    else:
        text = convert_file(path, options.all)
    # Peano files are UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(text.encode())
    return 0
