"""What a lag costs in scores at equal iterations, beside what a change of seed does."""

import argparse
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from experiments import HELD_OUT, SEEDS, THEORIES
from induction import Row, journalled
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


def scores(key: Row) -> Row:
    given = [*CHOICES[key["theory"]], f"lag={key['lag']}", f"seed={key['seed']}"]
    with tempfile.TemporaryDirectory() as folder:
        run = Run(*RUN, *given, *key["overrides"].split(), directory=folder)
        rows = [each.metrics for each in run]
    first, last = rows[0]["first_evaluation"].values(), rows[-1]["evaluation"].values()
    before, after = (sum(each["proved"] for each in sets) for sets in (first, last))
    return {"before": before, "after": after, "total": sum(each["total"] for each in last)}


def table(options: argparse.Namespace) -> Iterator[list[object]]:
    options.output.parent.mkdir(parents=True, exist_ok=True)
    for theory, lag in itertools.product(options.theories, (0, 1)):
        shared = {"theory": theory, "lag": lag, "overrides": " ".join(options.overrides)}
        keys = [shared | {"seed": seed} for seed in SEEDS[: options.seeds]]
        runs = journalled(options.output, keys, scores, 1)
        before, after = (", ".join(str(run[it]) for run in runs) for it in ("before", "after"))
        yield [theory, runs[0]["total"], lag, before, after]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--theories", nargs="+", choices=CHOICES, default=list(CHOICES))
    parser.add_argument("--seeds", type=int, default=len(SEEDS))
    parser.add_argument("--output", type=Path, default=Path("outputs/lag.jsonl"), help="resumes")
    print_table(["Theory", "Of", "Lag", "Before, by seed", "After"], table(parser.parse_args()))


if __name__ == "__main__":
    main()
