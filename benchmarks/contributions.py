"""What hindsight and training the conjecturer each add, in theories that the agent never saw.

Each agent is from a short run of the config `bootstrap_pretrain` on generated theories, on one
core, and is scored as in transfer.py. A benchmark that was interrupted goes on where it stopped.

examples:
  python benchmarks/contributions.py
  python benchmarks/contributions.py --loops whole --seeds 1
"""

import argparse
import functools
import itertools
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from induction import Row, journalled
from measuring import print_table
from transfer import Group, open_share, proved, searched, settings_of, subjects, written_and_made

from lemmata import Run
from lemmata.agent.devices import use_threads
from lemmata.cli.options import whole_number
from lemmata.generation.theories import generate

LOOPS = {
    "whole": [],
    "bare": [
        "refutation.enabled=false",
        *(f"sources.{each}=false" for each in ("laws", "pairs", "subgoals")),
    ],
}
WITHOUT = {
    "nothing": [],
    "hindsight": ["train_policy_on_hindsight_examples=false"],
    "training the conjecturer": ["freeze_conjecturer=true"],
    "both": ["train_policy_on_hindsight_examples=false", "freeze_conjecturer=true"],
}
# As `make agent` has them.
_KINDS, _TRAINING_SEED = ("algebra", "algebra", "predicate", "algebra", "logic"), 0
_ONE_CORE = ("workers=1", "agent.policy.train_threads=1")


def attempt(groups: dict[str, Group], theories: Path, key: Row) -> Row:
    overrides = [*LOOPS[key["loop"]], *WITHOUT[key["without"]], *_ONE_CORE, f"seed={key['seed']}"]
    overrides += [f"theories=['{theories}']", f"iterations={key['iterations']}"]
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        run = Run(*overrides, directory=folder, config_name="bootstrap_pretrain")
        examples = sum(iteration.metrics["examples"] for iteration in run)
        seconds, agent = time.monotonic() - started, run.agent
    written, made = written_and_made(groups)
    return {
        "written": proved(searched(written, agent, settings_of(0))),
        "generated": proved(searched(made, agent, settings_of(0))),
        "open": round(100 * open_share(groups["generated algebras"], agent, 0)),
        "examples": round(examples / key["iterations"]),
        "seconds": round(seconds),
    }


def table(rows: Sequence[Row]) -> Iterator[list[object]]:
    for loop, without in itertools.product(LOOPS, WITHOUT):
        if own := [row for row in rows if (row["loop"], row["without"]) == (loop, without)]:
            by_seed = (
                ", ".join(str(row[name]) for row in own) for name in ("written", "generated")
            )
            medians = (
                statistics.median_low(row[name] for row in own)
                for name in ("open", "examples", "seconds")
            )
            yield [loop, without, *by_seed, *medians]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--loops", nargs="+", choices=LOOPS, default=list(LOOPS))
    add("--iterations", type=whole_number(1, 10_000), default=30, help="default: %(default)s")
    add("--seeds", type=whole_number(1, 100), default=3, help="default: %(default)s")
    add("--output", type=Path, default=Path("outputs/contributions.jsonl"))
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    use_threads(1)
    keys = [
        {"loop": loop, "without": without, "seed": seed, "iterations": options.iterations}
        for seed, loop, without in itertools.product(range(options.seeds), options.loops, WITHOUT)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in generate(options.iterations, _TRAINING_SEED, _KINDS):
            Path(folder, f"{name}.p").write_text(text)
        work = functools.partial(attempt, subjects(), Path(folder))
        rows = journalled(options.output, keys, work, 1)
    head = ["Loop", "Without", "Proved: written", "generated"]
    print_table([*head, "Open samples (%)", "Examples an iteration", "Seconds"], table(rows))


if __name__ == "__main__":
    main()
