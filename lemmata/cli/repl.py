"""Proves a theorem of a Lean, Coq or Peano file by hand. Exits 0 if it is proved, and 1 if not.

Type a tactic a line; a line that ends in a backslash goes on. Also:
  :undo            take back the last step
  :search [WORDS]  list the lemmas that best fit the goal, or the words
  :moves           in Peano, list the legal steps; type a number to take one
  :show            print the steps so far and the goals
  :quit            give up, as does the end of the input

example:
  lemmata repl Demo/Basic.lean add_comm --project demo
"""

import argparse
import contextlib
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

from lemmata._peano import InputError
from lemmata.cli.options import seconds
from lemmata.envs import Action, Problem, ProofEnv, Retrieval, list_theorems
from lemmata.envs.settings import DEFAULT_TIMEOUT
from lemmata.logic.files import write_atomically

_HELP = (__doc__ or "").split("\n\n")[1]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a .lean, .v or .p file")
    add("name", nargs="?", metavar="NAME", help="without it, the file's theorems are listed")
    add("--project", type=Path, metavar="DIR", help="default: the nearest one above FILE")
    add("--timeout", type=seconds, default=DEFAULT_TIMEOUT, metavar="SECONDS", help="for a tactic")
    add("--axiom", action="append", default=[], metavar="NAME", help="allow this axiom too")
    add("--output", type=Path, metavar="FILE", help="write the proof, with all that precedes it")


def run(options: argparse.Namespace) -> int:
    if options.name is None:
        for theorem in list_theorems(options.file, project=options.project):
            print(theorem.name)
        return 0
    output = options.output and options.output.expanduser()
    if output and not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent} for --output")
    problem = Problem.from_file(
        options.file, options.name, project=options.project, axioms=options.axiom
    )
    if output and problem.file and output.resolve() == problem.file.resolve():
        raise InputError("--output would replace FILE, and lose all that follows the theorem")
    with ProofEnv(problem, timeout=options.timeout, retrieval=Retrieval(limit=10)) as env:
        print(env.state)
        for line in _lines():
            try:
                print(_obey(env, line), flush=True)
            except KeyboardInterrupt:
                if not sys.stdin.isatty():
                    raise
                print("interrupted; the proof stands as it was")
            if env.done:
                break
        if env.proved and output:
            write_atomically(output, env.dump_proof())
        return 0 if env.proved else 1


def _lines() -> Iterator[str]:
    is_terminal, held = sys.stdin.isatty(), ""
    if is_terminal:
        # Importing it gives `input` editing and history.
        with contextlib.suppress(ImportError):
            importlib.import_module("readline")
        print("Type a tactic, or :help.", file=sys.stderr)
    while True:
        try:
            line = input(("| " if held else "> ") * is_terminal).removeprefix("\ufeff").rstrip()
        except EOFError:
            return
        except UnicodeDecodeError:
            raise InputError(f"the input is not in {sys.stdin.encoding}") from None
        if line.endswith("\\") and not line.endswith("/\\"):
            held += f"{line[:-1]}\n"
        elif held or line:
            yield held + line
            held = ""


def _obey(env: ProofEnv, line: str) -> str:
    word, _, rest = line.strip().partition(" ")
    if word == ":undo":
        return _step(env, Action.backtrack())
    if word == ":search":
        _, _, state, _, _, info = env.step(Action.retrieve(rest or None))
        return info.error_message or "\n".join(map(str, state.premises)) or "nothing fits"
    if word == ":moves":
        numbered = (f"{number:3}  {move}" for number, move in enumerate(env.moves(), 1))
        return "\n".join(numbered) or "no moves are on offer"
    if word == ":show":
        return env.render()
    if word == ":quit":
        env.step(Action.exit())
        return "not proved"
    if word.startswith(":"):
        return _HELP if word == ":help" else f"error: unknown command `{word}`\n{_HELP}"
    if word.isdecimal() and not rest and 1 <= int(word) <= len(moves := env.moves()):
        line = moves[int(word) - 1]
    return _step(env, Action.run_tactic(line))


def _step(env: ProofEnv, action: Action) -> str:
    _, _, state, _, _, info = env.step(action)
    if info.error_message:
        return f"error: {info.error_message}"
    if env.proved:
        return "\n".join(["Proved; the kernel accepts:", *env.tactics])
    return "\n\n".join(map(str, state.goals))
