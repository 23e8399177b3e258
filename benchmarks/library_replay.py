"""Replays the tactic proofs of Lean's or Coq's installed library, a tactic a step.

Whole files are drawn at random until `--theorems` proofs have been tried. Every `--cold`-th
finished proof is also dumped and given to a new `lean` or `coqc`.
"""

import argparse
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from lemmata._peano import EngineError, InputError
from lemmata.envs import Action, FileTheorem, ProofEnv, list_theorems
from lemmata.envs.programs import find_program

COMPILERS = {"lean": "lean", "coq": "coqc"}
# The rest of Lean's source is its compiler, which has few theorems.
PATTERNS = {"lean": ["Init/**/*.lean", "Std/**/*.lean"], "coq": ["**/*.v"]}


def compiler(prover: str) -> str:
    return find_program(COMPILERS[prover]) or COMPILERS[prover]


def library(prover: str) -> Path:
    option, folder = ("--print-prefix", "src/lean") if prover == "lean" else ("-where", "theories")
    return Path(subprocess.check_output([compiler(prover), option], text=True).strip(), folder)


def drawn_files(prover: str, seed: int) -> list[Path]:
    root = library(prover)
    files = sorted(each.relative_to(root) for glob in PATTERNS[prover] for each in root.glob(glob))
    random.Random(seed).shuffle(files)
    return files


def compile_cold(prover: str, text: str, file: Path | None = None) -> bool:
    """A dump is compiled as the library's `file` is, since it may use that module's name."""
    path, options = file or Path("Cold.lean" if prover == "lean" else "Cold.v"), []
    if prover == "coq" and file is not None:
        path, options = Path(file.name), ["-Q", ".", ".".join(["Coq", *file.parent.parts])]
        options += ["-noinit"] * (file.parts[0] == "Init")
    with tempfile.TemporaryDirectory() as folder:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
        command = [compiler(prover), *options, str(path)]
        return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0


def replay(theorem: FileTheorem, dump: bool) -> tuple[str | None, str | None]:
    """Why it fails, or else its dump if one is wanted."""
    try:
        with ProofEnv(theorem.problem) as env:
            for tactic in theorem.tactics or ():
                info = env.step(Action.run_tactic(tactic)).info
                if env.proved:
                    return None, env.dump_proof() if dump else None
                if info.error_message:
                    return info.error_message, None
            return "goals remain", None
    except (InputError, EngineError) as error:
        return f"does not open: {error}", None


def one_line(text: str, length: int) -> str:
    return " ".join(text.split())[:length]


class Tally:
    def __init__(self, prover: str, cold: int) -> None:
        self._prover, self._cold, self._root = prover, cold, library(prover)
        self.counts: Counter[str] = Counter()
        self._reasons: Counter[str] = Counter()

    def replay_file(self, file: Path) -> None:
        started = time.monotonic()
        try:
            theorems = list_theorems(self._root / file)
        except (InputError, EngineError) as error:
            self.counts.update(unread=1)
            print(f"{file}: cannot be read: {one_line(str(error), 300)}", flush=True)
            return
        for theorem in theorems:
            if theorem.tactics:
                self._replay_theorem(file, theorem)
        self.counts.update(files=1, listed=len(theorems))
        print(f"{file}: {len(theorems)} theorems, {time.monotonic() - started:.0f} s", flush=True)

    def report(self) -> None:
        counts = self.counts
        print(f"{counts['listed']} theorems in {counts['files']} files; {counts['unread']} unread")
        print(f"{counts['done']} of {counts['tried']} tactic proofs end in Done")
        for reason, count in self._reasons.most_common():
            print(f"{count:6}  {reason}")
        print(f"{counts['accepted']} of {counts['dumped']} dumps are accepted from a cold start")

    def _replay_theorem(self, file: Path, theorem: FileTheorem) -> None:
        failure, dumped = replay(theorem, self.counts["done"] % self._cold == 0)
        self.counts.update(tried=1, done=failure is None)
        if failure is not None:
            self._reasons[one_line(re.sub("`[^`]*`", "`…`", failure), 80)] += 1
            print(f"  {theorem.name}: {one_line(failure, 300)}")
        if dumped is not None:
            is_accepted = compile_cold(self._prover, dumped, file)
            self.counts.update(dumped=1, accepted=is_accepted)
            if not is_accepted:
                print(f"  {theorem.name}: its dump is refused")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prover", choices=COMPILERS)
    add("files", nargs="*", type=Path, help="all of these instead, relative to the library")
    add("--theorems", type=int, default=2000, help="default: %(default)s")
    add("--seed", type=int, default=0, help="of the draw")
    add("--cold", type=int, default=50, help="default: %(default)s")
    options = parser.parse_args()

    tally = Tally(options.prover, options.cold)
    for file in options.files or drawn_files(options.prover, options.seed):
        if not options.files and tally.counts["tried"] >= options.theorems:
            break
        tally.replay_file(file)
    tally.report()


if __name__ == "__main__":
    main()
