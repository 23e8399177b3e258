"""What hindsight and a trained conjecturer each add when an agent is fine-tuned on a new theory.

The theories are the written ones of transfer.py. Each run has one core, and its last agent is
scored with its library. A benchmark that was interrupted goes on where it stopped.

examples:
  python benchmarks/fine_tuning.py
  python benchmarks/fine_tuning.py --agent outputs/many --seeds 1
"""

import argparse
import dataclasses
import itertools
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from induction import Row, journalled
from measuring import print_table
from transfer import WRITTEN

from lemmata import Run
from lemmata.cli.options import whole_number
from lemmata.plugins import Context
from lemmata.posing.sampling import batch_seeds, sample_batch

POSERS = ("the conjecturer", "the grammar's priors")
_OVERRIDES = (
    "iterations=3",
    "n_conjectures=100",
    "agent.max_mcts_nodes=300",
    "sources.model=false",
    "evaluation.every=3",
    "job.report=false",
    "workers=1",
    "agent.policy.train_threads=1",
)


@dataclasses.dataclass
class Samples:
    """Stands in for the source `model`, so that the two posers differ in nothing else."""

    is_learned: bool
    share: float = 0.75

    def propose(self, context: Context, count: int) -> Iterator[str]:
        agent = context.agent if self.is_learned else None
        for seed in batch_seeds(context.seed, count):
            yield from sample_batch(context.theory, agent, seed)


def attempt(key: Row) -> Row:
    theory = Path(key["theory"])
    overrides = [
        f"agent_path='{key['agent']}'",
        f"theory.path='{theory}'",
        f"theory.statement_sets=['{theory.with_suffix('.txt')}']",
        f"train_policy_on_hindsight_examples={key['hindsight']}",
        f"seed={key['seed']}",
    ]
    source = Samples(is_learned=key["poser"] == POSERS[0])
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        run = Run(*_OVERRIDES, *overrides, directory=folder, sources=[source])
        theorems = sum(it.source == "samples" and bool(it.proof) for i in run for it in i.outcomes)
        seconds = round(time.monotonic() - started)
        return {"proved": int(run.metric), "theorems": theorems, "seconds": seconds}


def table(rows: Sequence[Row], seeds: int) -> Iterator[list[object]]:
    for poser, hindsight in itertools.product(POSERS, (True, False)):
        own = [row for row in rows if (row["poser"], row["hindsight"]) == (poser, hindsight)]
        by_seed = [[row for row in own if row["seed"] == seed] for seed in range(seeds)]
        sums = (
            ", ".join(str(sum(row[name] for row in each)) for each in by_seed)
            for name in ("proved", "theorems", "seconds")
        )
        yield [poser, "yes" if hindsight else "no", *sums]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--agent", default="pretrained", help="default: %(default)s")
    add("--seeds", type=whole_number(1, 100), default=3, help="default: %(default)s")
    add("--output", type=Path, default=Path("outputs/fine_tuning.jsonl"))
    options = parser.parse_args()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    theories = [str(path.resolve()) for folder in WRITTEN for path in sorted(folder.glob("*.p"))]
    cases = itertools.product(range(options.seeds), theories, POSERS, (True, False))
    keys = [
        dict(zip(("seed", "theory", "poser", "hindsight"), case, strict=True), agent=options.agent)
        for case in cases
    ]
    rows = journalled(options.output, keys, attempt, 1)
    head = ["Conjectures of", "Hindsight", "Proved, by seed", "Conjectures proved", "Seconds"]
    print_table(head, table(rows, options.seeds))


if __name__ == "__main__":
    main()
