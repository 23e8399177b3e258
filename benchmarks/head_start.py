"""How long the textbook statements take to prove, from the shipped agent and from random weights.

A run has the default config and one core. Before it and after each iteration, the statements that
are still open get 1,000 expansions each. Time is the clock's, without importing torch. A benchmark
that was interrupted goes on where it stopped.

examples:
  python benchmarks/head_start.py
  python benchmarks/head_start.py --theories groups lists --seeds 1
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from experiments import THEORIES
from induction import Row, journalled
from measuring import print_table

from lemmata import Agent, Run, Theory
from lemmata.agent.devices import use_threads
from lemmata.cli.options import seconds, whole_number
from lemmata.logic.lemmas import offers
from lemmata.logic.statement_files import read_statements
from lemmata.prover.search import search_unscored
from lemmata.prover.settings import SearchSettings

RANDOM, SHIPPED = "Random weights", "The shipped agent"
_ONE_CORE = ("workers=1", "agent.policy.train_threads=1")
_QUIET = ("evaluation.enabled=false", "job.report=false", "outcomes.cumulative=false")


def agents(key: Row, folder: Path) -> Iterator[Agent]:
    """The first one, if it is trained, and that of each iteration."""
    overrides = [f"theory={key['theory']}", f"seed={key['seed']}", f"time_budget={key['limit']}"]
    if key["start"] != RANDOM:
        yield Agent.load(key["agent"])
        overrides.append(f"agent_path='{key['agent']}'")
    run = Run(*overrides, *_ONE_CORE, *_QUIET, directory=folder / "run")
    yield from (run.agent for _ in run)


def attempt(key: Row) -> Row:
    started, theory = time.monotonic(), Theory.load(key["theory"])
    stated = itertools.chain(*(read_statements(path, theory) for path in theory.statement_sets))
    waiting = {theory.canonical(each.text): each.name for each in stated}
    settings = SearchSettings(seed=key["seed"]).without_harvest()
    with tempfile.TemporaryDirectory() as folder:
        for agent in agents(key, Path(folder)):
            rules = theory.with_lemmas(offers(agent.lemmas_for(theory)))
            for result in search_unscored(rules, [*waiting], settings, agent.judge(rules, None)):
                if result.found:
                    del waiting[result.statement]
            if not waiting:
                break
        return {"seconds": round(time.monotonic() - started, 2), "open": [*waiting.values()]}


def summary(rows: Sequence[Row], seeds: int) -> str:
    """The median of the seeds' sums. A run that left a statement open counts with its limit."""
    by_seed = [[row for row in rows if row["seed"] == seed] for seed in range(seeds)]
    spent = statistics.median(sum(row["seconds"] for row in own) for own in by_seed)
    missed = statistics.median_low(sum(len(row["open"]) for row in own) for own in by_seed)
    return f"over {spent:.0f}, {missed} open" if missed else f"{spent:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--agent", default="pretrained", help="default: %(default)s")
    add("--theories", nargs="+", choices=THEORIES, default=THEORIES, metavar="NAME")
    add("--starts", nargs="+", choices=[RANDOM, SHIPPED], metavar="NAME")
    add("--seconds", type=seconds, default=300.0, help="for each run; default: %(default)s")
    add("--seeds", type=whole_number(1, 100), default=3, help="default: %(default)s")
    add("--output", type=Path, default=Path("outputs/head_start.jsonl"))
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    use_threads(1)
    starts = options.starts or [RANDOM, SHIPPED]
    keys = [
        {
            "start": start,
            "agent": None if start == RANDOM else options.agent,
            "seed": seed,
            "theory": theory,
            "limit": options.seconds,
        }
        for seed, start, theory in itertools.product(range(options.seeds), starts, options.theories)
    ]
    rows = journalled(options.output, keys, attempt, 1)

    def line(start: str) -> list[str]:
        own = [row for row in rows if row["start"] == start]
        columns = [[row for row in own if row["theory"] == name] for name in options.theories]
        return [start, *(summary(each, options.seeds) for each in [*columns, own])]

    print_table(["Seconds to prove all", *options.theories, "All"], map(line, starts))


if __name__ == "__main__":
    main()
