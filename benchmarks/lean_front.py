"""Measures `lemmata solve` on Lean files, and has a cold `lean` check what it writes.

examples:
  python benchmarks/lean_front.py benchmarks/held_out/Course.lean --timeout 300 --automation
  python benchmarks/lean_front.py tip/isaplanner tip/prod --timeout 5 --output outputs/lean

A folder's SMT-LIB problems are exported to Lean, and solved in both forms.
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import psutil

from lemmata import solve
from lemmata.aim.solve import Terms
from lemmata.envs.lean.client import STANDARD_AXIOMS
from lemmata.lean.document import Document
from lemmata.lean.openings import Openings
from lemmata.lean.place import USUAL_HEARTBEATS
from lemmata.lean.problem import Problem
from lemmata.lean.site import Site, Style, objection
from lemmata.lean.solve import solve_lean
from lemmata.lean.translation import Translation
from lemmata.logic.export import exported_file

Row = dict[str, Any]


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in usages)


def count_cpu_time() -> None:
    """Makes every time limit one of CPU time, of this process and its Lean together. Then the
    figures of a busy machine are those of one idle core."""
    wall, own = time.monotonic, psutil.Process()
    looked, of_lean = 0.0, 0.0

    def now() -> float:
        nonlocal looked, of_lean
        if wall() > looked + 0.5:
            with suppress(psutil.Error):
                ended = resource.getrusage(resource.RUSAGE_CHILDREN)
                living = sum(sum(each.cpu_times()[:2]) for each in own.children())
                of_lean = max(of_lean, ended.ru_utime + ended.ru_stime + living)
            looked = wall()
        return time.process_time() + of_lean

    time.monotonic = now


def measured(file: Path, output: Path, timeout: float) -> list[Row]:
    """A row for each theorem. The times are those of the file."""
    started, spent = time.perf_counter(), cpu_seconds()
    solutions, edited = solve_lean(str(file), Terms(timeout))
    times = {"wall": time.perf_counter() - started, "cpu": cpu_seconds() - spent}
    edited.write(output)
    # An `example` has no name to ask for its axioms by.
    solutions = [each for each in solutions if not each.name.startswith("example at")]
    accepted = audited(output, [each.name for each in solutions if each.found])
    return [
        {
            "file": str(file),
            "name": each.name,
            "status": each.status,
            "rendering": each.rendering,
            "lines": len(each.proof or []),
            "lemmas": len(each.lemmas),
            "seconds": each.seconds,
            "accepted": each.name in accepted,
            **times,
        }
        for each in solutions
    ]


def audited(file: Path, names: list[str]) -> set[str]:
    """Those that rest on the standard axioms alone, if `lean` takes the file."""
    if not names:
        return set()
    text = file.read_text() + "".join(f"\n#print axioms {name}" for name in names)
    checked = subprocess.run(["lean", "--stdin"], input=text, capture_output=True, text=True)
    found = re.findall(
        r"'(\S+)' (?:does not depend|depends on axioms: \[(.*?)\])", checked.stdout, re.S
    )
    sound = {name for name, used in found if set(re.findall(r"[\w.]+", used)) <= {*STANDARD_AXIOMS}}
    return sound if checked.returncode == 0 else set()


def by_automation(file: Path) -> list[str]:
    """The theorems that Lean proves with no lemma: by any one induction, or none, and then
    `simp_all`, `omega` or `grind` with all the definitions in play."""
    proved = []
    with Document(str(file)) as document:
        for command in document.survey.commands:
            [theorem], source = command.theorems, document.source
            if not (theorem.name and theorem.written):
                continue
            [hole] = theorem.holes
            whole = source.between(command.start, command.stop)
            document.focus(command.state, whole, hole.start - command.start)
            problem = document.consult(Problem, "read", theorems=None, is_bare=True)
            openings = [""]
            for _, goal in problem.goals:
                site = Site(document, command.state, Style(), "", str)
                ways = Openings(site, Translation(problem), goal, dict(problem.written))
                openings += [f"{each} <;> " for each in ways.guesses()]
            own = (it for it in problem.symbols if it.kind == "constant" and not it.is_core)
            cited = ", ".join(dict.fromkeys(each.constant for each in own if each.constant))
            simp, grind = f"simp_all [{cited}]", f"grind [{cited}]"
            preface = "".join(f"{tactic} {name}; " for tactic, name in problem.introduced)
            for opening, closer in product(
                openings, (simp, f"{simp} <;> omega", grind, f"{simp} <;> {grind}")
            ):
                filling = source.filling(hole, "", preface + opening + closer)
                text = source.between(command.start, command.stop, [filling])
                trial = document.trial(command.state, text, theorem.written, USUAL_HEARTBEATS // 10)
                if objection(trial) is None:
                    proved.append(theorem.name)
                    break
    return proved


def compared(problem: Path, folder: Path, timeout: float) -> Row:
    """It is kept, so that a second run goes on where the first stopped."""
    stem = folder / f"{problem.parent.name}_{problem.stem}"
    if not (kept := stem.with_suffix(".json")).exists():
        (file := stem.with_suffix(".lean")).write_text(exported_file(problem, to_lean=True))
        [row] = measured(file, stem.with_suffix(".proved.lean"), timeout)
        kept.write_text(json.dumps(row | {"as_smtlib": solve(problem, timeout)[0].status}))
    return dict(json.loads(kept.read_text()))


def summary(rows: list[Row]) -> str:
    proved = [row for row in rows if row["status"] == "proved"]
    kinds = Counter(row["rendering"] for row in rows)
    refuted = [f"{row['seconds']:.1f} s" for row in rows if row["status"] == "refuted"]
    files = {row["file"]: row for row in rows}.values()
    unsettled = (row for row in rows if row["status"] not in ("proved", "refuted"))
    figures = {
        "theorems": len(rows),
        "proved": len(proved),
        "of those, accepted by a cold lean with standard axioms": sum(
            it["accepted"] for it in proved
        ),
        "short, literal, by Lean's automation": [kinds[it] for it in ("short", "literal", "lean")],
        "found by the engine and refused": kinds["refused"],
        "median lines of a proof": statistics.median([row["lines"] for row in proved] or [0]),
        "lemmas": sum(row["lemmas"] for row in rows),
        "refuted after": refuted,
        "seconds by the clock, and of CPU": [
            round(sum(it[k] for it in files)) for k in ("wall", "cpu")
        ],
        "open": [Path(it["file"]).stem if len(files) > 1 else it["name"] for it in unsettled],
    }
    if "as_smtlib" in rows[0]:
        as_smtlib = [row for row in rows if row["as_smtlib"] == "proved"]
        figures["proved as SMT-LIB"] = len(as_smtlib)
        figures["of those, proved in Lean"] = sum(row in proved for row in as_smtlib)
    return "".join(f"  {key}: {value}\n" for key, value in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="+", type=Path, help="Lean files, or folders of SMT-LIB")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each file")
    parser.add_argument("--output", type=Path, help="a folder for the proofs")
    parser.add_argument("--automation", action="store_true", help="also try Lean's own")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth problem")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time, not the clock")
    options = parser.parse_args()
    if options.cpu_time:
        count_cpu_time()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.output or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for path in options.paths:
            if path.is_dir():
                problems = sorted(path.glob("*.smt2"))[:: options.every]
                rows = [compared(each, folder, options.timeout) for each in problems]
            else:
                rows = measured(path, folder / f"{path.stem}.proved.lean", options.timeout)
            print(f"{path}\n{summary(rows)}", end="", flush=True)
            if options.automation and not path.is_dir():
                proved = by_automation(path)
                print(f"  proved by Lean's own automation: {len(proved)} {proved}")


if __name__ == "__main__":
    main()
