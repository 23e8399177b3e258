"""What each part of `solve` contributes, and whether names and order matter.

Each setting gets the same CPU time for each problem, in this process. With --train, the learning
loop is first aimed at each problem, and each setting is tried with that agent's network too. A run
that was interrupted goes on where it stopped.

examples:
  python benchmarks/ablation.py problems/lists --seconds 1
  python benchmarks/ablation.py problems/lists --every 4 --train 15 --output outputs/trained
"""

import argparse
import functools
import hashlib
import shutil
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from disguise import disguised
from induction import Row, journalled
from measuring import print_table

from lemmata import Agent, Run, Theory
from lemmata.aim.campaign import Campaign, Goal
from lemmata.aim.effort import Stopped
from lemmata.aim.settings import Plan
from lemmata.cli.options import seconds, whole_number


class Setting(NamedTuple):
    plan: Plan = Plan()
    seed: int = 0
    # The seed of other names and another order.
    disguise: int | None = None


NO_SOURCES = Plan(stuck=False, laws=False, speculation=False, hindsight=False, prompted=False)
SOURCES = {
    "Default": Setting(),
    "No stuck subgoals": Setting(Plan(stuck=False)),
    "No hindsight": Setting(Plan(hindsight=False)),
    "No laws": Setting(Plan(laws=False)),
    "No speculation": Setting(Plan(speculation=False)),
    "Nothing assumed": Setting(Plan(is_lazy=False)),
    "Prompted samples on": Setting(Plan(prompted=True)),
    "Prompted samples off": Setting(Plan(prompted=False)),
    "No source at all": Setting(NO_SOURCES),
}
VARIATIONS = {
    **{f"Seed {seed}": Setting(seed=seed) for seed in (1, 2)},
    **{f"Disguise {seed}": Setting(disguise=seed) for seed in (1, 2, 3)},
}
SETTINGS = SOURCES | VARIATIONS


def place_for(output: Path, key: Row, purpose: str) -> Path:
    return output / f"{purpose}-{hashlib.sha256(key['file'].encode()).hexdigest()[:8]}"


def train(output: Path, key: Row) -> Row:
    directory = place_for(output, key, "run")
    shutil.rmtree(directory, ignore_errors=True)
    overrides = [f"goals={key['file']}", f"time_budget={key['limit']}", "workers=1"]
    *_, last = Run(*overrides, "agent.policy.train_threads=1", directory=directory)
    return {"is_proved": last.metrics["goals"]["proved"] == last.metrics["goals"]["total"]}


def attempt(output: Path, key: Row) -> Row:
    setting, path = SETTINGS[key["setting"]], Path(key["file"])
    agent = Agent.load(place_for(output, key, "run")) if key["network"] else None
    if setting.disguise is not None:
        script, path = path.read_text(), output / "disguised.smt2"
        path.write_text(disguised(script, setting.disguise))
    end = time.process_time() + key["limit"]
    theory = Theory.load(path, whole=agent is not None)
    goals = [Goal(each.name, theory.canonical(each.text)) for each in theory.goals]
    campaign = Campaign(
        theory,
        goals,
        lambda: end - time.process_time(),
        seed=setting.seed,
        plan=setting.plan,
        agent=agent,
    )
    with suppress(Stopped):
        while any(goal.is_open() for goal in goals):
            campaign.play_round()
    return {"is_proved": all(goal.proof for goal in goals)}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folders", type=Path, nargs="+", metavar="FOLDER")
    add("--output", type=Path, default=Path("outputs/ablation"), help="default: %(default)s")
    add("--seconds", type=seconds, default=1.0, help="for each problem; default: %(default)s")
    add("--every", type=whole_number(1, 10**9), default=1, metavar="N", help="take every Nth file")
    add("--train", type=seconds, metavar="SECONDS", help="for each problem, on top of --seconds")
    add("--settings", nargs="+", choices=SETTINGS, metavar="NAME", help="default: all")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    options.output.mkdir(parents=True, exist_ok=True)
    found = [file for folder in options.folders for file in sorted(folder.rglob("*.smt2"))]
    files = [str(file.resolve()) for file in found[:: options.every]]
    if options.train:
        keys = [{"file": file, "limit": options.train} for file in files]
        work = functools.partial(train, options.output)
        runs = journalled(options.output / "training.jsonl", keys, work, 1)
        print(f"The loop itself proves {sum(run['is_proved'] for run in runs)} of {len(files)}\n")
    names = options.settings or list(SOURCES if options.train else SETTINGS)
    networks = (False, True) if options.train else (False,)
    keys = [
        {"setting": name, "network": network, "file": file, "limit": options.seconds}
        for name in names
        for network in networks
        for file in files
    ]
    work = functools.partial(attempt, options.output)
    rows = journalled(options.output / "results.jsonl", keys, work, 1)
    proved = Counter((row["setting"], row["network"]) for row in rows if row["is_proved"])
    head = [f"Proved, of {len(files)}", *("With a network" if it else "Without" for it in networks)]
    print_table(head, ([name, *(proved[name, it] for it in networks)] for name in names))


if __name__ == "__main__":
    main()
