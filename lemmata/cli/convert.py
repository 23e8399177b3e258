"""Prints an SMT-LIB or TIP problem as Peano, with each goal as a theorem with an empty body.

example:
  lemmata convert reverse.smt2 > reverse.p
"""

import argparse
import sys
from pathlib import Path

from lemmata._peano import convert_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.smt2")
    add("--all", action="store_true", help="keep the functions that cannot bear on the goal")


def run(options: argparse.Namespace) -> int:
    # Peano files are UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(convert_file(options.file.expanduser(), options.all).encode())
    return 0
