"""How busy a teacher keeps its workers: one real one, and many simulated ones.

Each case wants a free core for the teacher, and another for the workers. The table says how much of
one the teacher used.
"""

import argparse
import pickle
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from experiments import metrics_of
from loopback import Process, redis_server, teacher, wait_for_rows, worker
from measuring import print_table
from simulation import Answers, Simulation

ITERATIONS = 5
RUN = [
    "iterations=200",
    "theory=groups",
    "agent.policy.train_threads=1",
    "agent.policy.precision=fp32",
    "task_size=16",
    "lanes=1",
]
CLUSTER = "--config-name=bootstrap_cluster"
DEEP = ["task_size=2", "agent.max_mcts_nodes=96000"]


class Case(NamedTuple):
    workers: int
    # Expansions a second of each simulated worker; None for a real one.
    rate: float | None
    overrides: list[str]


CASES = {
    "real-no-lag": Case(1, None, ["lag=0"]),
    "real": Case(1, None, ["lag=1"]),
    "64": Case(64, 5_000, [CLUSTER]),
    "64-fast": Case(64, 50_000, [CLUSTER]),
    "512": Case(512, 5_000, [CLUSTER, "task_size=2"]),
    "512-deep": Case(512, 5_000, [CLUSTER, *DEEP]),
    "512-deep-fast": Case(512, 50_000, [CLUSTER, *DEEP]),
}


def follow(run: Path, launched: Process, step: Callable[[], None]) -> list[dict[str, Any]]:
    """The first rows of a long run, so that its end is not among them.

    Each gains the processor time that the teacher had used by then.
    """
    used: list[float] = []
    for number in range(1, ITERATIONS + 1):
        wait_for_rows(run, launched, number, step)
        used.append(sum(psutil.Process(launched.pid).cpu_times()[:2]))
    return [row | {"used": each} for row, each in zip(metrics_of(run), used, strict=False)]


def with_real_worker(case: Case) -> list[dict[str, Any]]:
    with (
        redis_server() as folder,
        worker(folder / "worker", case.workers),
        teacher(folder / "run", *RUN, *case.overrides) as launched,
    ):
        return follow(folder / "run", launched, lambda: time.sleep(0.2))


def simulated(case: Case, answers: Answers) -> list[dict[str, Any]]:
    """A run that needs many new answers is slowed by finding them, so it is made again."""
    while True:
        known = len(answers.searches)
        with redis_server() as folder:
            simulation = Simulation(case.workers, case.rate or 0, answers)
            flags, keys = case.overrides[:1], case.overrides[1:]
            with teacher(folder / "run", *flags, *RUN, *keys) as launched:
                rows = follow(folder / "run", launched, simulation.step)
        # The iteration after the last is always begun, and gets further in some runs.
        if len(answers.searches) - known <= 2 * rows[-1]["conjectures"]:
            return rows


def figures(rows: Sequence[dict[str, Any]]) -> list[str]:
    """Without the first row, in which the run starts."""
    steady = rows[1:]
    spans = [row["elapsed"] - before["elapsed"] for before, row in zip(rows, steady, strict=False)]
    busy = statistics.fmean([row["busy"] for row in steady], spans)
    stages = {
        stage: statistics.fmean(row["seconds"].get(stage, 0) for row in steady)
        for stage in steady[-1]["seconds"]
    }
    proved = sum(row["counts"]["proved"] for row in steady) / sum(r["conjectures"] for r in steady)
    shown = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages.items())
    used = (rows[-1]["used"] - rows[0]["used"]) / len(steady)
    return [f"{busy:.0%}", f"{statistics.fmean(spans):.1f}", f"{used:.1f}", shown, f"{proved:.0%}"]


def table(names: Sequence[str], overrides: list[str], store: Path | None) -> Iterator[list[object]]:
    answers = pickle.loads(store.read_bytes()) if store and store.exists() else Answers()
    for name in names:
        case = CASES[name]._replace(overrides=[*CASES[name].overrides, *overrides])
        rows = with_real_worker(case) if case.rate is None else simulated(case, answers)
        if store:
            store.write_bytes(pickle.dumps(answers))
        yield [name, *figures(rows)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--answers", type=Path, help="a file to keep the simulated answers in")
    options = parser.parse_args()
    head = [
        "Case",
        "Busy",
        "Seconds an iteration",
        "Of the teacher's processor",
        "By stage, with waiting",
        "Proved",
    ]
    print_table(head, table(options.cases, options.overrides, options.answers))


if __name__ == "__main__":
    main()
