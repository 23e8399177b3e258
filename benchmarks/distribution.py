"""What Celery and Redis cost, how soon a lost task restarts, and how many workers a teacher feeds.

Starts its own Redis and workers on loopback. Give the names of some parts to run only those.
"""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from measuring import run_measured

from lemmata.cluster.cores import count_cores

LEMMATA = [sys.executable, "-m", "lemmata"]
RUN = ["theory=nat-mul", "evaluation.enabled=false", "agent.search.big_steps=false"]


@contextlib.contextmanager
def running(log: Path, *command: str) -> Iterator[subprocess.Popen[bytes]]:
    environment = os.environ | {"DISTRIBUTED": "1"}
    with log.open("w") as file:
        process = subprocess.Popen(
            command, stdout=file, stderr=file, env=environment, process_group=0
        )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for(log: Path, text: str) -> None:
    while text not in log.read_text():
        time.sleep(0.02)


@contextlib.contextmanager
def worker(log: Path, concurrency: int) -> Iterator[subprocess.Popen[bytes]]:
    with running(log, *LEMMATA, "worker", f"--concurrency={concurrency}") as process:
        wait_for(log, " ready.")
        yield process


def overhead(folder: Path) -> str:
    run = ["bootstrap", *RUN, "iterations=3"]
    local = run_measured(*run, f"hydra.run.dir={folder}/local").seconds
    with worker(folder / "worker", count_cores()):
        started = time.monotonic()
        with running(folder / "teacher", *LEMMATA, *run, f"hydra.run.dir={folder}/far") as teacher:
            teacher.wait()
        distributed = time.monotonic() - started
    same = len({(folder / name / "3.pt").read_bytes() for name in ("local", "far")}) == 1
    return (
        f"{local:.1f} s locally, {distributed:.1f} s distributed ({distributed / local - 1:+.1%}); "
        f"the weights are {'equal' if same else 'NOT equal'}"
    )


def restart(folder: Path) -> str:
    (folder / "endless").write_text("(= z (s z))")
    run = [
        *RUN,
        "agent=mcts",
        f"fixed_statements_path={folder}/endless",
        f"hydra.run.dir={folder}/run",
    ]
    run += ["agent.max_mcts_nodes=1000000000", "proof_search_timeout=20"]
    with (
        worker(folder / "victim", 1) as victim,
        running(folder / "teacher", *LEMMATA, "bootstrap", *run),
    ):
        wait_for(folder / "victim", "began attempt")
        with worker(folder / "heir", 1):
            os.killpg(victim.pid, signal.SIGKILL)
            killed = time.monotonic()
            wait_for(folder / "heir", "began attempt")
            return f"a killed worker's task began again after {time.monotonic() - killed:.1f} s"


def memory(folder: Path) -> str:
    run = [*RUN, "iterations=51", "agent.max_mcts_nodes=50", "agent.policy.train_iterations=10"]
    run += ["n_conjectures=100", "agent.policy.replay_size=5000", f"hydra.run.dir={folder}/run"]
    rows = []
    with (
        worker(folder / "worker", count_cores()) as parent,
        running(folder / "teacher", *LEMMATA, "bootstrap", *run) as teacher,
    ):
        for iteration in range(9, 50, 10):
            wait_for(folder / "teacher", f"iteration {iteration}:")
            pools = [[psutil.Process(teacher.pid)], psutil.Process(parent.pid).children()]
            own, largest = (max(each.memory_info().rss for each in pool) >> 20 for pool in pools)
            rows.append(f"{iteration + 1} iterations: teacher {own} MB, worker {largest} MB")
    return "; ".join(rows)


def main() -> None:
    parts = {part.__name__: part for part in (overhead, restart, memory)}
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    os.environ |= {"REDIS": f"127.0.0.1:{port}", "DISTRIBUTED": "0"}
    server = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder, running(Path(folder, "redis"), *server):
            wait_for(Path(folder, "redis"), "Ready to accept")
            print(f"{name}: {parts[name](Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
