"""The provers that `induction.py` runs. To add one, add it to `CONTESTANTS`."""

import importlib.util
import json
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

LEMMATA = [sys.executable, "-m", "lemmata"]
_CVC5_OPTIONS = ["full-saturate-quant", "quant-ind", "conjecture-gen"]
# The package has no command of its own.
_CVC5_DRIVER = """
import sys, cvc5
solver = cvc5.Solver(cvc5.TermManager())
for option in sys.argv[2:]:
    solver.setOption(option, "true")
script = cvc5.InputParser(solver)
script.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, sys.argv[1])
for command in iter(script.nextCommand, None):
    if command.isNull():
        break
    print(command.invoke(solver, script.getSymbolManager()), flush=True)
"""


class Contestant(NamedTuple):
    # Takes the problem, the seconds allowed, and where to write a proof if it can.
    command: Callable[[Path, float, Path], list[str]]
    # Takes what it printed, and gives `proved`, `refuted`, `unknown`, `timeout` or `error`.
    status: Callable[[str], str]
    is_installed: bool = True


def _lemmata_command(words: list[str], problem: Path, seconds: float, proof: Path) -> list[str]:
    options = ["--json", "--timeout", str(seconds), "--output", str(proof)]
    return [*LEMMATA, *words, str(problem), *options]


def _lemmata_status(printed: str) -> str:
    """A problem is proved if all its goals are."""
    statuses = {json.loads(line)["status"] for line in printed.splitlines()}
    order = ("refuted", "error", "timeout", "unknown", "proved")
    return next((status for status in order if status in statuses), "error")


def lemmata(*words: str) -> Contestant:
    return Contestant(partial(_lemmata_command, list(words)), _lemmata_status)


def _cvc5_command(problem: Path, _seconds: float, _proof: Path) -> list[str]:
    if shutil.which("cvc5"):
        return ["cvc5", *(f"--{option}" for option in _CVC5_OPTIONS), str(problem)]
    return [sys.executable, "-c", _CVC5_DRIVER, str(problem), *_CVC5_OPTIONS]


def _solver_status(printed: str) -> str:
    """An answer that follows an error is about some other problem."""
    answers = {"unsat": "proved", "sat": "refuted", "unknown": "unknown", "(error": "error"}
    return next((answers[word] for word in printed.split() if word in answers), "error")


CONTESTANTS = {
    "prove": lemmata("prove"),
    "solve": lemmata("solve"),
    "cvc5": Contestant(
        _cvc5_command,
        _solver_status,
        is_installed=bool(shutil.which("cvc5") or importlib.util.find_spec("cvc5")),
    ),
}
