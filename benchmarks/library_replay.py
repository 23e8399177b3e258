"""Replays every tactic proof of some files of Lean's and Coq's own libraries, a tactic a step.

The files are read from the installed provers. Every `--cold`-th finished proof is also dumped and
given to a new `lean` or `coqc`.
"""

import argparse
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from lemmata import InputError
from lemmata.envs import Action, FileTheorem, ProofEnv, list_theorems
from lemmata.envs.process import find_program

FILES = {
    "lean": [
        "Init/Data/Bool.lean",
        "Init/Data/Nat/Gcd.lean",
        "Init/Data/List/Perm.lean",
        "Init/Data/List/Count.lean",
        "Init/Data/Int/Order.lean",
        "Init/Data/List/Erase.lean",
    ],
    "coq": [
        "Bool/Bool.v",
        "Lists/List.v",
        "Sorting/Permutation.v",
        "Arith/PeanoNat.v",
        "Sorting/Sorted.v",
        "Reals/Rbasic_fun.v",
        "Logic/Eqdep_dec.v",
    ],
}
COMPILERS = {"lean": "lean", "coq": "coqc"}


def compiler(prover: str) -> str:
    return find_program(COMPILERS[prover]) or COMPILERS[prover]


def library(prover: str) -> Path:
    option, folder = ("--print-prefix", "src/lean") if prover == "lean" else ("-where", "theories")
    return Path(subprocess.check_output([compiler(prover), option], text=True).strip(), folder)


def compile_cold(prover: str, text: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "Cold.lean" if prover == "lean" else "Cold.v")
        path.write_text(text)
        return subprocess.run([compiler(prover), path], capture_output=True).returncode == 0


def replay(theorem: FileTheorem, dump: bool) -> tuple[str | None, str | None]:
    """Why it fails, or else its dump if one is wanted."""
    try:
        with ProofEnv(theorem.problem) as env:
            for tactic in theorem.tactics or ():
                info = env.step(Action.run_tactic(tactic)).info
                if env.proved:
                    return None, env.dump_proof() if dump else None
                if info.error_message:
                    return " ".join(info.error_message.split())[:100], None
            return "goals remain", None
    except InputError as error:
        return f"does not open: {error}", None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prover", choices=FILES)
    parser.add_argument("files", nargs="*", help="relative to the library's source")
    parser.add_argument("--cold", type=int, default=50)
    options = parser.parse_args()

    counts: Counter[str] = Counter()
    for file in options.files or FILES[options.prover]:
        started, theorems = time.monotonic(), list_theorems(library(options.prover) / file)
        for theorem in (each for each in theorems if each.tactics):
            failure, dumped = replay(theorem, counts["done"] % options.cold == 0)
            counts.update(tried=1, done=failure is None)
            if failure is not None:
                print(f"  {theorem.name}: {failure}")
            if dumped is not None:
                counts.update(dumped=1, accepted=compile_cold(options.prover, dumped))
        print(f"{file}: {len(theorems)} theorems, {time.monotonic() - started:.0f} s", flush=True)
    print(f"{counts['done']} of {counts['tried']} tactic proofs end in Done")
    print(f"{counts['accepted']} of {counts['dumped']} dumps are accepted from a cold start")


if __name__ == "__main__":
    main()
