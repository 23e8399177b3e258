"""A real Redis server, Celery workers and teachers, on loopback."""

import contextlib
import os
import signal
import socket
import subprocess
from pathlib import Path

import psutil
import redis
from conftest import ROOT, program, wait_until
from forking import Forked

# kombu would split a URL at the semicolon.
PASSWORD = "s3cret;word"
FAULTY = f"{Path(__file__).parent / 'faulty'}{os.pathsep}{ROOT}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Logged:
    def output(self):
        return self.log.read_text()

    def wait_for(self, text, times=1):
        def has_said():
            is_over = self.poll() is not None
            said = self.output().count(text) >= times
            assert said or not is_over, self.output()
            return said

        wait_until(has_said)

    def finish(self):
        assert self.wait(200) == 0, self.output()
        return self.output()

    def signal_all(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def pool(self):
        children = psutil.Process(self.pid).children()
        return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


class Process(Logged, subprocess.Popen):
    def __init__(self, command, log, **options):
        self.log = log
        with log.open("w") as file:
            super().__init__(
                [*map(str, command)], stdout=file, stderr=file, process_group=0, **options
            )


class Teacher(Logged, Forked):
    def __init__(self, arguments, log, **options):
        self.log = log
        super().__init__(arguments, log, log, **options)


class Cluster:
    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), []
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}"

    def start(self, *command, kind=Process, **environment):
        environment = os.environ | {"REDIS": self.url, "DISTRIBUTED": "1"} | environment
        log = self.folder / f"{len(self.processes)}.log"
        self.processes.append(kind(command, log, env=environment, cwd=ROOT))
        return self.processes[-1]

    def redis(self, *options):
        server = self.start(
            program("redis-server", "Redis"),
            *("--bind", "127.0.0.1", "--port", self.port, "--requirepass", PASSWORD),
            *("--save", "", "--dir", self.folder, *options),
        )
        server.wait_for("Ready to accept")
        return server

    def worker(self, concurrency=1, **environment):
        name = f"gpu{len(self.processes)}@%h"
        command = [program("celery", "Celery"), "-A", "worker.app", "worker", "--loglevel=info"]
        return self.start(*command, f"--concurrency={concurrency}", "-n", name, **environment)

    def teacher(self, *overrides, run="run", **environment):
        command = ["bootstrap", f"hydra.run.dir={self.folder / run}"]
        return self.start(*command, *overrides, kind=Teacher, **environment)

    def client(self):
        return redis.Redis.from_url(self.url)

    def close(self):
        for process in self.processes:
            process.signal_all(signal.SIGKILL)
            process.wait()
