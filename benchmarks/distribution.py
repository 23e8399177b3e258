"""What Celery and Redis cost, what failing workers cost, and how a long run grows.

Starts its own Redis and workers on loopback. Give the names of some parts to run only those.
"""

import contextlib
import math
import os
import signal
import statistics
import sys
import time
from pathlib import Path

import psutil
from experiments import metrics_of
from loopback import finish, redis_server, teacher, wait_for, wait_for_rows, worker
from measuring import run_measured
from simulation import Answers, Simulation

from lemmata.cluster.cores import count_cores

ROOT = Path(__file__).parents[1]
RUN = ["theory=nat-mul", "evaluation.enabled=false", "agent.search.big_steps=false"]


def overhead(folder: Path) -> str:
    run = [*RUN, "iterations=3", "job.report=false"]
    local = run_measured("bootstrap", *run, f"hydra.run.dir={folder}/local").seconds
    with worker(folder / "worker", count_cores()):
        started = time.monotonic()
        with teacher(folder / "far", *run[:-1]) as launched:
            finish(folder / "far", launched)
        distributed = time.monotonic() - started
    same = len({(folder / name / "3.pt").read_bytes() for name in ("local", "far")}) == 1
    return (
        f"{local:.1f} s locally, {distributed:.1f} s distributed ({distributed / local - 1:+.1%}); "
        f"the weights are {'equal' if same else 'NOT equal'}"
    )


def restart(folder: Path) -> str:
    """A frozen worker stands for a machine that has lost its power or its network."""
    (folder / "endless").write_text("(= z (s z))")
    run = [*RUN, "agent=mcts", f"fixed_statements_path={folder}/endless"]
    run += ["agent.max_mcts_nodes=1000000000", "proof_search_timeout=60"]
    figures = []
    for fault in (signal.SIGKILL, signal.SIGSTOP):
        logs = [folder / "first", folder / "second"]
        with contextlib.ExitStack() as stack:
            workers = {log: stack.enter_context(worker(log, 1)) for log in logs}
            stack.enter_context(teacher(folder / fault.name, *run))
            while not (begun := [log for log in logs if "began attempt" in log.read_text()]):
                time.sleep(0.1)
            os.killpg(workers.pop(begun[0]).pid, fault)
            struck = time.monotonic()
            wait_for(next(iter(workers)), "began attempt")
            figures.append(f"{time.monotonic() - struck:.1f} s after {fault.name}")
    return f"a worker's task began elsewhere {' and '.join(figures)}"


def sick(folder: Path) -> str:
    """One worker of four fails every search, also in each process that replaces its last."""
    fault = {"PYTHONPATH": f"{ROOT}/tests/cluster/faulty{os.pathsep}{ROOT}", "SICK": ""}
    with contextlib.ExitStack() as stack:
        for number in range(4):
            stack.enter_context(worker(folder / f"worker{number}", 1, **({} if number else fault)))
        run = [*RUN, "agent=mcts", "iterations=1", "task_size=4", "sources.first_share=1"]
        finish(folder / "run", stack.enter_context(teacher(folder / "run", *run)))
    [row], said = metrics_of(folder / "run"), (folder / "run.log").read_text()
    return (
        f"{row['counts']['error']} errors among {row['conjectures']} statements; "
        f"{said.count(' again: ')} tasks sent again, {said.count('gets no tasks')} worker left out"
    )


def growth(folder: Path) -> str:
    """The cluster's config with small iterations, on simulated workers. Means of ten iterations."""
    small = ["n_conjectures=32", "agent.policy.train_iterations=2", "agent.policy.replay_size=2000"]
    small += [
        "agent.policy.train_threads=1",
        "agent.policy.precision=fp32",
        "task_size=16",
        "lanes=1",
    ]
    run, simulation = folder / "run", Simulation(2, math.inf, Answers())
    marks: list[tuple[float, float, float]] = []
    with teacher(
        run, "--config-name=bootstrap_cluster", *RUN, *small, "iterations=999"
    ) as launched:
        process = psutil.Process(launched.pid)
        for number in range(1, 201):
            wait_for_rows(run, launched, number, simulation.step)
            written, used = process.io_counters().write_bytes, sum(process.cpu_times()[:2])
            marks.append((_size(run) / 1e6, written / 1e6, used))
    lines = []
    for place, name in enumerate(["MB kept", "MB written", "seconds of the teacher's processor"]):
        early, late = (
            statistics.fmean(marks[n][place] - marks[n - 1][place] for n in range(end - 10, end))
            for end in (20, 200)
        )
        lines.append(f"{name}: {early:.2f} at 20, {late:.2f} at 200 ({late / early:.2f} times)")
    return "; ".join(lines)


def _size(folder: Path) -> int:
    """The teacher removes files meanwhile."""
    size = 0
    for path in folder.rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            size += path.stat().st_size
    return size


def memory(folder: Path) -> str:
    run = [*RUN, "iterations=51", "agent.max_mcts_nodes=50", "agent.policy.train_iterations=10"]
    run += ["n_conjectures=100", "agent.policy.replay_size=5000"]
    rows = []
    with (
        worker(folder / "worker", count_cores()) as parent,
        teacher(folder / "run", *run) as launched,
    ):
        for iteration in range(9, 50, 10):
            wait_for(folder / "run.log", f"iteration {iteration}:")
            pools = [[psutil.Process(launched.pid)], psutil.Process(parent.pid).children()]
            own, largest = (max(each.memory_info().rss for each in pool) >> 20 for pool in pools)
            rows.append(f"{iteration + 1} iterations: teacher {own} MB, worker {largest} MB")
    return "; ".join(rows)


def main() -> None:
    parts = {part.__name__: part for part in (overhead, restart, sick, growth, memory)}
    for name in sys.argv[1:] or parts:
        with redis_server() as folder:
            print(f"{name}: {parts[name](folder)}", flush=True)


if __name__ == "__main__":
    main()
