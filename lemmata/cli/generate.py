"""Writes random theories as Peano files, for one agent to learn from.

example:
  lemmata generate generated -n 50 && lemmata bootstrap 'theories=[generated]'
"""

import argparse
from pathlib import Path

from lemmata._peano import InputError
from lemmata.cli.options import whole_number
from lemmata.generation.theories import KINDS, USUAL_MIX, generate
from lemmata.logic.files import write_atomically
from lemmata.prover.settings import MAX_SEED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("-n", type=whole_number(1, 10**6), default=10, help="default: %(default)s")
    add("--seed", type=whole_number(0, MAX_SEED), default=0, help="default: %(default)s")
    add("--kinds", nargs="+", choices=KINDS, default=USUAL_MIX, help="they take turns")


def run(options: argparse.Namespace) -> int:
    folder = options.folder.expanduser()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and the theories need a folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in generate(options.n, options.seed, options.kinds):
        path = folder / f"{name}.p"
        if path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} holds another theory; remove it, or choose another folder")
        write_atomically(path, text)
        print(path)
    return 0
