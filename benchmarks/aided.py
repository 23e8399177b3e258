"""What an agent is worth to `solve`, on problems that it never saw.

Each problem gets the same processor time with the agent and without it, in this process, so loading
the agent is not counted. A run that was interrupted goes on where it stopped.

examples:
  python benchmarks/aided.py problems/lists problems/trees
  python benchmarks/aided.py problems/lists --agent outputs/many --seeds 1
"""

import argparse
import functools
import math
import statistics
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from induction import Row, journalled
from measuring import print_table

from lemmata import Agent, Theory
from lemmata.agent.devices import use_threads
from lemmata.aim.campaign import Campaign, Goal
from lemmata.aim.conjectures import PROMPTED
from lemmata.aim.effort import Stopped
from lemmata.aim.settings import Plan
from lemmata.cli.options import seconds, whole_number
from lemmata.logic.lemmas import cited

UNAIDED = "No network"
# Each with its plan, and whether it has the agent from the start.
SETTINGS = {
    UNAIDED: (Plan(), False),
    "The agent": (Plan(), True),
    "Its policy and value alone": (Plan(prompted=False), True),
}
_MANY_EXPANSIONS = 100


def attempt(agent: Agent, key: Row) -> Row:
    plan, is_aided = SETTINGS[key["setting"]]
    started = time.process_time()
    theory = Theory.load(Path(key["file"]), whole=False)
    goals = [Goal(each.name, theory.canonical(each.text)) for each in theory.goals]
    campaign = Campaign(
        theory,
        goals,
        lambda: started + key["limit"] - time.process_time(),
        seed=key["seed"],
        plan=plan,
        agent=agent if is_aided else None,
    )
    proposers = _watch_sources(campaign)
    with suppress(Stopped):
        while any(goal.is_open() for goal in goals):
            campaign.play_round()
    used = cited(campaign.stock.lemmas, [goal.name for goal in goals])
    return {
        "is_proved": all(goal.proof for goal in goals),
        "is_open": any(goal.is_open() for goal in goals),
        "expansions": campaign.effort.expansions,
        "seconds": round(time.process_time() - started, 3),
        "conjectured": [it.statement for it in used if proposers[it.statement] == {PROMPTED}],
    }


def _watch_sources(campaign: Campaign) -> dict[str, set[str]]:
    """Comes to hold all the sources that have proposed each statement."""
    proposers, pose = defaultdict[str, set[str]](set), campaign.conjectures.pose

    def watched(statements: Iterable[str], source: str, demand: int = 0) -> None:
        statements = list(statements)
        for text in statements:
            proposers[text].add(source)
        pose(statements, source, demand)

    campaign.conjectures.pose = watched  # type: ignore[method-assign]
    return proposers


def figures(own: Sequence[Row], unaided: Sequence[Row]) -> list[float]:
    """Of one seed. The ratio is of the problems that both prove, and either in many expansions."""
    hard = [
        (mine["expansions"], other["expansions"])
        for mine, other in zip(own, unaided, strict=True)
        if mine["is_proved"] and other["is_proved"]
        if max(mine["expansions"], other["expansions"]) > _MANY_EXPANSIONS
    ]
    return [
        sum(row["is_open"] for row in own),
        len(hard),
        round(statistics.geometric_mean(a / b for a, b in hard), 2) if hard else math.nan,
        sum(row["is_proved"] and bool(row["conjectured"]) for row in own),
    ]


def table(rows: Sequence[Row], names: Sequence[str], seeds: int) -> Iterator[list[str]]:
    def of(name: str, seed: int) -> list[Row]:
        return [row for row in rows if (row["setting"], row["seed"]) == (name, seed)]

    for name in names:
        by_seed = [figures(of(name, seed), of(UNAIDED, seed)) for seed in range(seeds)]
        yield [name, *(", ".join(map(str, column)) for column in zip(*by_seed, strict=True))]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("problems", type=Path, nargs="+", metavar="FOLDER-or-FILE")
    add("--agent", default="pretrained", help="default: %(default)s")
    add("--output", type=Path, default=Path("outputs/aided.jsonl"), help="default: %(default)s")
    add("--seconds", type=seconds, default=10.0, help="for each problem; default: %(default)s")
    add("--seeds", type=whole_number(1, 100), default=3, help="default: %(default)s")
    add("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS), metavar="NAME")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    use_threads(1)
    found = (sorted(it.rglob("*.smt2")) if it.is_dir() else [it] for it in options.problems)
    files = [str(file.resolve()) for each in found for file in each]
    names = list(dict.fromkeys([UNAIDED, *options.settings]))
    keys = [
        {
            "setting": name,
            "agent": options.agent if SETTINGS[name][1] else None,
            "seed": seed,
            "file": file,
            "limit": options.seconds,
        }
        for seed in range(options.seeds)
        for name in names
        for file in files
    ]
    work = functools.partial(attempt, Agent.load(options.agent))
    rows = journalled(options.output, keys, work, 1)
    head = [
        f"Of {len(files)}, by seed",
        "Open",
        f"Proved by both, in over {_MANY_EXPANSIONS} expansions",
        "Their expansions, against no network",
        "Proved with a lemma of the conjecturer's alone",
    ]
    print_table(head, table(rows, names, options.seeds))


if __name__ == "__main__":
    main()
