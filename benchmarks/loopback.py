"""A Redis, Celery workers and a teacher on loopback, for the benchmarks of clusters."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

LEMMATA = [sys.executable, "-m", "lemmata"]
Process = subprocess.Popen[bytes]


@contextlib.contextmanager
def running(log: Path, *command: str, **environment: str) -> Iterator[Process]:
    with log.open("w") as file:
        process = subprocess.Popen(
            command,
            stdout=file,
            stderr=file,
            env=os.environ | {"DISTRIBUTED": "1"} | environment,
            start_new_session=True,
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
def redis_server() -> Iterator[Path]:
    """Sets REDIS, and gives a folder that lasts as long."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    os.environ |= {"REDIS": f"127.0.0.1:{port}", "DISTRIBUTED": "0"}
    server = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with tempfile.TemporaryDirectory() as folder, running(Path(folder, "redis"), *server):
        wait_for(Path(folder, "redis"), "Ready to accept")
        yield Path(folder)


@contextlib.contextmanager
def worker(log: Path, concurrency: int, **environment: str) -> Iterator[Process]:
    command = [*LEMMATA, "worker", f"--concurrency={concurrency}"]
    with running(log, *command, **environment) as process:
        wait_for(log, " ready.")
        yield process


def teacher(run: Path, *overrides: str) -> contextlib.AbstractContextManager[Process]:
    """What it prints goes to a file beside the run directory."""
    place = [f"hydra.run.dir={run}", "job.report=false"]
    return running(run.with_suffix(".log"), *LEMMATA, "bootstrap", *overrides, *place)


def wait_for_rows(run: Path, process: Process, number: int, step: Callable[[], None]) -> None:
    """Repeats `step` until the teacher has made and reported so many iterations."""
    while f"iteration {number - 1}:" not in (said := run.with_suffix(".log").read_text()):
        if process.poll() is not None:
            sys.exit(said)
        step()


def finish(run: Path, process: Process) -> None:
    if process.wait():
        sys.exit(run.with_suffix(".log").read_text())
