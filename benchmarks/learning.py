"""What a run learns, how long it takes, and the peak memory of its largest process.

Runs `lemmata bootstrap` once for each seed, by default as `make run` does. The uniform policy is
scored on the same statement sets with the same number of expansions.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple


class Run(NamedTuple):
    first: int
    last: int
    total: int
    seconds: float
    megabytes: float


def run(arguments: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lemmata", "bootstrap", f"hydra.run.dir={folder}"]
        started = time.monotonic()
        process = subprocess.Popen([*command, *arguments], stdout=subprocess.DEVNULL)
        # The peak is over the process and all the children that it waited for.
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit("the run failed")
        seconds = time.monotonic() - started
        lines = (Path(folder) / "metrics.jsonl").read_text().splitlines()
    first, last = json.loads(lines[0])["first_evaluation"], json.loads(lines[-1])["evaluation"]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(_sum(first, "proved"), _sum(last, "proved"), _sum(last, "total"), seconds, megabytes)


def _sum(scores: dict[str, Any], key: str) -> int:
    return sum(score[key] for score in scores.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--config-name", default="bootstrap_quick")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print("| Seed | Uniform | First agent | Last agent | Of | Gain | Seconds | Peak MB |")
    print("|---|---|---|---|---|---|---|---|")
    for seed in range(options.seeds):
        arguments = ["--config-name", options.config_name, *options.overrides, f"seed={seed}"]
        learned = run(arguments)
        uniform = run([*arguments, "agent.policy.type=Uniform", "iterations=1", "n_conjectures=1"])
        gain = learned.last / max(learned.first, uniform.first, 1) - 1
        print(
            f"| {seed} | {uniform.first} | {learned.first} | {learned.last} | {learned.total} "
            f"| {gain:+.0%} | {learned.seconds:.0f} | {learned.megabytes:,.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
