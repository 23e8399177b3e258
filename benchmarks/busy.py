"""How busy a teacher keeps its workers: one real one, and many simulated ones.

Give the names of some cases to run only those. Each needs a free core for the teacher, and another
for the workers.
"""

import argparse
import os
import pickle
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from experiments import metrics_of
from loopback import finish, redis_server, teacher, worker
from measuring import print_table
from simulation import Answers, Simulation

ITERATIONS = 5
RUN = [
    f"iterations={ITERATIONS}",
    "theory=groups",
    "agent.policy.train_threads=1",
    "agent.policy.precision=fp32",
    "task_size=16",
    "lanes=1",
]
CLUSTER = "--config-name=bootstrap_cluster"


class Case(NamedTuple):
    workers: int
    # Expansions a second of each simulated worker; None for a real one.
    rate: float | None
    overrides: list[str]


CASES = {
    "real-no-lag": Case(1, None, ["lag=0"]),
    "real": Case(1, None, ["lag=1"]),
    "64-no-lag": Case(64, 5_000, [CLUSTER, "lag=0"]),
    "64": Case(64, 5_000, [CLUSTER]),
    "64-fast": Case(64, 50_000, [CLUSTER]),
    "512": Case(512, 5_000, [CLUSTER, "task_size=2"]),
    "512-deep": Case(512, 5_000, [CLUSTER, "task_size=2", "agent.max_mcts_nodes=160000"]),
    "512-fast": Case(512, 50_000, [CLUSTER, "task_size=2"]),
}


def with_real_worker(case: Case) -> list[dict[str, Any]]:
    first, *_, last = sorted(os.sched_getaffinity(0))
    with redis_server() as folder, worker(folder / "worker", case.workers) as parent:
        for process in [own := psutil.Process(parent.pid), *own.children()]:
            process.cpu_affinity([last])
        with teacher(folder / "run", *case.overrides, *RUN) as launched:
            psutil.Process(launched.pid).cpu_affinity([first])
            finish(folder / "run", launched)
        return metrics_of(folder / "run")


def simulated(case: Case, answers: Answers) -> list[dict[str, Any]]:
    """A run that needs many new answers is slowed by finding them, so it is made again."""
    while True:
        known = len(answers.searches)
        with redis_server() as folder:
            simulation = Simulation(case.workers, case.rate or 0, answers)
            flags, keys = case.overrides[:1], case.overrides[1:]
            with teacher(folder / "run", *flags, *RUN, *keys) as launched:
                while launched.poll() is None:
                    simulation.step()
                finish(folder / "run", launched)
            if len(answers.searches) == known:
                return metrics_of(folder / "run")


def figures(rows: Sequence[dict[str, Any]]) -> list[str]:
    """Without the first row, in which the run starts, and the last two, in which it drains."""
    steady = rows[1:-2]
    spans = [row["elapsed"] - before["elapsed"] for before, row in zip(rows, steady, strict=False)]
    busy = statistics.fmean([row["busy"] for row in steady], spans)
    stages = {
        stage: statistics.fmean(row["seconds"].get(stage, 0) for row in steady)
        for stage in steady[0]["seconds"]
    }
    proved = sum(row["counts"]["proved"] for row in steady) / sum(r["conjectures"] for r in steady)
    shown = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages.items())
    return [f"{busy:.0%}", f"{statistics.fmean(spans):.1f}", shown, f"{proved:.0%}"]


def table(names: Sequence[str], store: Path | None) -> Iterator[list[object]]:
    answers = pickle.loads(store.read_bytes()) if store and store.exists() else Answers()
    for name in names:
        case = CASES[name]
        rows = with_real_worker(case) if case.rate is None else simulated(case, answers)
        if store:
            store.write_bytes(pickle.dumps(answers))
        yield [name, *figures(rows)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--answers", type=Path, help="a file to keep the simulated answers in")
    options = parser.parse_args()
    head = ["Case", "Busy", "Seconds an iteration", "The teacher's, with waiting", "Proved"]
    print_table(head, table(options.cases or list(CASES), options.answers))


if __name__ == "__main__":
    main()
