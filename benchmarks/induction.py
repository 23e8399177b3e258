"""How many problems each prover settles, on one core and within a limit of time for each.

Each folder is a set, made of the .smt2 files under it. Times are by the clock, from the start of a
process to its end. A run that was interrupted goes on where it stopped. To measure afresh, give a
new --output.

examples:
  python benchmarks/induction.py problems/lists problems/trees --output outputs/induction
  python benchmarks/induction.py problems/lists --contestants prove --export coq --sample 50
"""

import argparse
import hashlib
import json
import os
import queue
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from contestants import CONTESTANTS
from matplotlib.figure import Figure
from measuring import print_table
from second_opinion import COMMANDS, objection
from tqdm import tqdm

from lemmata.cli.options import seconds, whole_number

Row = dict[str, Any]
# By the set, then by the contestant.
Results = dict[str, dict[str, list[Row]]]
SETTLED = ("proved", "refuted")


def journalled(path: Path, keys: Sequence[Row], work: Callable[[Row], Row], jobs: int) -> list[Row]:
    """For each key the row of `path` that has it, which `work` makes if there is none yet."""
    # The last line of a run that was killed may be cut short.
    text = path.read_text() if path.exists() else ""
    whole = text[: text.rfind("\n") + 1]

    def identity(row: Row) -> tuple[object, ...]:
        return tuple(row[field] for field in keys[0])

    rows = {identity(row): row for row in map(json.loads, whole.splitlines() if keys else [])}
    cores = queue.SimpleQueue[int]()
    for core in sorted(os.sched_getaffinity(0), reverse=True):
        cores.put(core)
    # A process keeps to the core of the thread that starts it.
    pool = ThreadPoolExecutor(jobs, initializer=lambda: os.sched_setaffinity(0, [cores.get()]))
    try:
        with path.open("a") as journal:
            journal.truncate(len(whole.encode()))
            running = {pool.submit(work, key): key for key in keys if identity(key) not in rows}
            for done in tqdm(as_completed(running), path.stem, len(running), disable=None):
                row = running[done] | done.result()
                rows[identity(row)] = row
                print(json.dumps(row), file=journal, flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return [rows[identity(key)] for key in keys]


def attempt(output: Path, key: Row) -> Row:
    contestant, problem, limit = CONTESTANTS[key["contestant"]], Path(key["file"]), key["limit"]
    tag = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:8]
    proof = Path("proofs", f"{problem.stem}-{tag}.p")
    command, started = contestant.command(problem, limit, output / proof), time.monotonic()
    try:
        finished = subprocess.run(command, capture_output=True, errors="replace", timeout=limit)
    except subprocess.TimeoutExpired:
        return {"status": "timeout", "seconds": limit, "proof": None, "error": None}
    status = contestant.status(finished.stdout)
    return {
        "status": status,
        "seconds": round(time.monotonic() - started, 3),
        "proof": str(proof) if status == "proved" and (output / proof).exists() else None,
        "error": (finished.stdout + finished.stderr)[-500:] if status == "error" else None,
    }


def print_results(results: Results) -> None:
    def line(name: str, contestant: str, rows: list[Row]) -> list[object]:
        counts = Counter(row["status"] for row in rows)
        times = sorted(row["seconds"] for row in rows if row["status"] in SETTLED)
        median = f"{times[len(times) // 2]:.2f}" if times else ""
        return [name, contestant, len(rows), *(counts[s] for s in (*SETTLED, "error")), median]

    head = ["Set", "Prover", "Problems", "Proved", "Refuted", "Not read, or failed", "Median s"]
    print_table(head, (line(name, *each) for name in results for each in results[name].items()))


def plot(results: Results, limit: float, path: Path) -> None:
    figure = Figure(figsize=(4 * len(results), 3.2), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(results), squeeze=False)[0], results, strict=True):
        for number, (contestant, rows) in enumerate(results[name].items()):
            times = sorted(row["seconds"] for row in rows if row["status"] in SETTLED)
            steps = [limit / 1000, *times, limit], [*range(len(times) + 1), len(times)]
            if any(row["status"] != "error" for row in rows):
                axes.step(*steps, where="post", color=f"C{number}", label=contestant)
                axes.legend(frameon=False, loc="upper left")
        axes.set(title=name, xscale="log", xlim=(limit / 1000, limit), ylim=(0, 1.02 * len(rows)))
        axes.set(xlabel="seconds for each problem", ylabel=f"settled, of {len(rows)}")
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def check_exports(rows: list[Row], options: argparse.Namespace) -> bool:
    """Whether the prover accepts all that it is given."""
    proofs = sorted({row["proof"] for row in rows if row["proof"]})
    sample = random.Random(0).sample(proofs, min(options.sample or len(proofs), len(proofs)))
    checks = journalled(
        options.output / "exports.jsonl",
        [{"prover": options.export, "proof": proof} for proof in sample],
        lambda key: {"objection": objection(key["prover"], options.output / key["proof"])},
        options.jobs,
    )
    refused = [row for row in checks if row["objection"] is not None]
    for row in refused:
        print(f"{options.export} refuses {row['proof']}: {row['objection'][:500]}")
    print(f"{options.export} accepts {len(checks) - len(refused)} of {len(checks)} proofs")
    return not refused


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, installed = parser.add_argument, [n for n, own in CONTESTANTS.items() if own.is_installed]
    add("folders", type=Path, nargs="+", metavar="FOLDER")
    add("--output", type=Path, default=Path("outputs/induction"), help="default: %(default)s")
    add("--timeout", type=seconds, default=10.0, metavar="SECONDS", help="default: %(default)s")
    add("--contestants", nargs="+", choices=installed, default=installed, help="default: all")
    cores = whole_number(1, len(os.sched_getaffinity(0)))
    add("--jobs", type=cores, default=1, metavar="N", help="problems at once, each on its own core")
    add("--export", choices=COMMANDS, help="have this prover check the proofs that were found")
    add("--sample", type=whole_number(1, 10**9), metavar="N", help="check only so many of them")
    options = parser.parse_args()
    for folder in options.folders:
        if not any(folder.rglob("*.smt2")):
            parser.error(f"there is no .smt2 file under {folder}")
    if options.export and not shutil.which(COMMANDS[options.export][0]):
        parser.error(f"`{COMMANDS[options.export][0]}` is not installed")
    return options


def main() -> int:
    options = read_options()
    (options.output / "proofs").mkdir(parents=True, exist_ok=True)
    folders = [folder.resolve() for folder in options.folders]
    above = os.path.commonpath([folder.parent for folder in folders])
    keys = [
        {"contestant": contestant, "file": str(file), "limit": options.timeout}
        for file in sorted({file for folder in folders for file in folder.rglob("*.smt2")})
        for contestant in dict.fromkeys(options.contestants)
    ]
    work = partial(attempt, options.output)
    rows = journalled(options.output / "results.jsonl", keys, work, options.jobs)
    results: Results = {os.path.relpath(folder, above): {} for folder in folders}
    for row in rows:
        for name, contestants in results.items():
            if Path(row["file"]).is_relative_to(Path(above, name)):
                contestants.setdefault(row["contestant"], []).append(row)
    with (options.output / "table.md").open("w") as table, redirect_stdout(table):
        print_results(results)
    print_results(results)
    plot(results, options.timeout, options.output / "settled.png")

    proved, refuted = ({row["file"] for row in rows if row["status"] == s} for s in SETTLED)
    for file in sorted(proved & refuted):
        print(f"the provers disagree on {file}")
    are_accepted = options.export is None or check_exports(rows, options)
    return 0 if are_accepted and not proved & refuted else 1


if __name__ == "__main__":
    sys.exit(main())
