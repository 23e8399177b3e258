"""What a lag costs in scores at equal iterations, beside what a change of seed does."""

import argparse
import tempfile
from collections.abc import Iterator

from experiments import HELD_OUT, SEEDS, THEORIES
from measuring import print_table

from lemmata import Run

RUN = [
    "workers=1",
    "agent.policy.train_threads=1",
    "agent.search.big_steps=false",
    "evaluation.every=1000",
    "job.report=false",
]
CHOICES = {theory: [f"theory={theory}"] for theory in THEORIES} | {
    HELD_OUT.stem: [
        f"theory.path={HELD_OUT}",
        f"theory.statement_sets=[{HELD_OUT.with_suffix('.txt')}]",
    ]
}


def scores(overrides: list[str]) -> tuple[int, int, int]:
    """Before and after, and of how many."""
    with tempfile.TemporaryDirectory() as folder:
        rows = [each.metrics for each in Run(*RUN, *overrides, directory=folder)]
    first, last = rows[0]["first_evaluation"].values(), rows[-1]["evaluation"].values()
    before, after = (sum(each["proved"] for each in sets) for sets in (first, last))
    return before, after, sum(each["total"] for each in last)


def table(options: argparse.Namespace) -> Iterator[list[object]]:
    for theory in options.theories:
        for lag in (0, 1):
            given = [*CHOICES[theory], f"lag={lag}", *options.overrides]
            runs = [scores([*given, f"seed={seed}"]) for seed in SEEDS[: options.seeds]]
            before, after, totals = (", ".join(map(str, each)) for each in zip(*runs, strict=True))
            yield [theory, totals.partition(",")[0], lag, before, after]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--theories", nargs="+", choices=CHOICES, default=list(CHOICES))
    parser.add_argument("--seeds", type=int, default=len(SEEDS))
    print_table(["Theory", "Of", "Lag", "Before, by seed", "After"], table(parser.parse_args()))


if __name__ == "__main__":
    main()
