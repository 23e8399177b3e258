"""Choosing the subcommand, and turning failures into messages and exit statuses."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from lemmata._peano import EngineError, InputError
from lemmata.loop.blame import is_from_plugin

_COMMANDS = {
    "bootstrap": "run the conjecture-prove loop, configured by Hydra overrides",
    "worker": "run a Celery worker for distributed runs",
    "device": "check this machine's GPU against its CPU, and time it",
    "solve": "prove a problem's goals, inventing the lemmas that they need",
    "discover": "print the laws that it finds and proves about a file's functions",
    "tactic": "work for Lean's tactic `lemmata?`, which starts it",
    "prove": "search for proofs, with no training",
    "conjecture": "sample conjectures, one a line",
    "hindsight": "show what one search proves on the way",
    "generate": "write random theories to learn from",
    "check": "check a Peano file",
    "convert": "print an SMT-LIB, TIP or Lean problem as Peano",
    "export": "print a Peano file as Lean 4 or Coq",
    "report": "write a page that shows what runs have learned",
    "repl": "prove a theorem of a Lean, Coq or Peano file by hand",
    "verify": "check whole Lean proofs, such as a language model's answers",
    "dataset": "print a run's theorems as Lean problems",
    "rl": "run the Atropos environment for training a language model on Lean proofs",
}
_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    # A scheduler's SIGTERM gets the same clean end as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    except (InputError, EngineError, OSError, MemoryError) as error:
        if is_from_plugin(error):
            raise
        return _explain(error)


def _explain(error: Exception) -> int:
    if isinstance(error, BrokenPipeError):
        # The reader has had enough, as with `| head`. Python would complain when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _FAILED
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"error: {place}{error.strerror or error}", _FAILED)
    if isinstance(error, MemoryError):
        return _fail(f"error: {str(error) or 'out of memory'}", _FAILED)
    return _fail(f"error: {error}", _BAD_INPUT if isinstance(error, InputError) else _FAILED)


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["--version"]:
        # Reading the metadata is too slow for every command to pay.
        from importlib.metadata import version

        print(f"lemmata {version('lemmata')}")
        return 0
    commands = "\n".join(f"  {name:12}{job}" for name, job in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="lemmata",
        description="Teaches itself mathematics from a theory's axioms.",
        epilog=f"commands:\n{commands}\n\nexample:\n  lemmata bootstrap theory=groups iterations=3",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        usage="lemmata COMMAND [--help] ... | lemmata --version",
    )
    parser.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    name = parser.parse_args(arguments[:1]).command
    command = importlib.import_module(f"lemmata.cli.{name}")
    parser = argparse.ArgumentParser(
        prog=f"lemmata {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    status: int = command.run(parser.parse_intermixed_args(arguments[1:]))
    return status


def _fail(message: str, status: int) -> int:
    print(message, file=sys.stderr)
    return status
