"""The Slurm script, with real Redis, workers and teacher, and stand-ins for srun and scontrol."""

import os
import signal
import socket
from contextlib import closing, suppress

import psutil
import pytest
from conftest import ROOT, UNIFORM_RUN, program, read, wait_until
from servers import Cluster, Process

pytestmark = pytest.mark.slow
# Like Slurm's own, this one kills its task when it is told to end.
SRUN = """
echo "$@" >> srun.calls
while [[ $1 == --* ]]; do shift; done
set -m
"$@" &
trap 'kill -KILL -- -$!' EXIT
wait
"""


class Slurm(Cluster):
    def install(self, name, script):
        (self.folder / name).write_text(f"#!/bin/bash\n{script}")
        (self.folder / name).chmod(0o755)

    def close(self):
        # The stand-in's task leads a process group of its own.
        for job in self.processes:
            for each in psutil.Process(job.pid).children(True) if job.poll() is None else []:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        super().close()

    def submit(self, *arguments, **environment):
        settings = {
            "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}",
            "SLURM_JOB_ID": "77",
            "SLURM_JOB_NUM_NODES": "1",
            "REDIS_HOST": "127.0.0.1",
            "REDIS_PORT": str(self.port),
            "WORKER_OPTIONS": "--concurrency 1",
        }
        command = [ROOT / "examples" / "cluster.sbatch", *arguments]
        log, env = self.folder / f"{len(self.processes)}.log", os.environ | settings | environment
        self.processes.append(Process(command, log, env=env, cwd=self.folder))
        return self.processes[-1]


@pytest.fixture
def slurm(tmp_path):
    program("redis-server", "Redis")
    with closing(Slurm(tmp_path)) as slurm:
        slurm.install("srun", SRUN)
        slurm.install("scontrol", 'echo "$@" >> scontrol.calls')
        yield slurm


def assert_ended(processes):
    wait_until(lambda: all(not p.is_running() or p.status() == "zombie" for p in processes), 20)


def test_a_job_is_requeued_before_its_time_limit_and_resumes(slurm):
    # The first start waits after its first iteration, so that the signal finds it at work.
    (slurm.folder / "pause.py").write_text(
        "import os, time\n"
        "def make():\n"
        "    return lambda _: 'SLURM_RESTART_COUNT' in os.environ or time.sleep(600)\n"
    )
    arguments = [*UNIFORM_RUN, "n_conjectures=8", "+plugins.callbacks.pause._target_=pause.make"]
    arguments = ["--config-name", "bootstrap_cluster", *arguments]
    job, run = slurm.submit(*arguments), slurm.folder / "outputs" / "slurm-77"
    wait_until(lambda: (run / "metrics.jsonl").exists() or job.poll() is not None)
    processes = psutil.Process(job.pid).children(recursive=True)
    lasting = [each for each in processes if each.is_running() and each.name() != "sleep"]
    [address] = {each.environ().get("REDIS") for each in lasting if "bootstrap" in each.cmdline()}
    password = address.removeprefix("redis://:").partition("@")[0]
    assert len(password) == 48 and not any(password in str(each.cmdline()) for each in lasting)
    with socket.create_connection(("127.0.0.1", slurm.port)) as stranger:
        stranger.sendall(b"PING\r\n")
        assert stranger.recv(99).startswith(b"-NOAUTH")

    job.send_signal(signal.SIGUSR1)
    job.finish()
    assert_ended(processes)
    assert (slurm.folder / "scontrol.calls").read_text() == "requeue 77\n"

    assert (
        "Resuming before iteration 1" in slurm.submit(*arguments, SLURM_RESTART_COUNT="1").finish()
    )
    rows = read(run / "metrics.jsonl")
    assert [(row["iteration"], row["counts"]["error"]) for row in rows] == [(0, 0), (1, 0)]
    assert (slurm.folder / "scontrol.calls").read_text() == "requeue 77\n"
    for path in slurm.folder.rglob("*"):
        assert path.is_dir() or password.encode() not in path.read_bytes(), path


@pytest.mark.parametrize(
    ("worker", "teacher", "status", "said"),
    [
        ("exec sleep 600", "sleep 0.3; exit 2", 2, ""),
        ("exit 1", "exec sleep 600", 1, "all workers have ended"),
        ("exec sleep 600", "sleep 0.3; kill -TERM $PPID; exec sleep 600", 143, ""),
    ],
)
def test_a_job_that_cannot_go_on_ends_and_is_not_requeued(slurm, worker, teacher, status, said):
    script = f'if [[ $1 == worker ]]; then {worker}; else echo "$@" > teacher.calls; {teacher}; fi'
    slurm.install("lemmata", script)
    job = slurm.submit("+continue=my run", SLURM_GPUS_ON_NODE="8", SLURM_JOB_NUM_NODES="3")
    assert job.wait(60) == status and said in job.output()
    assert not (slurm.folder / "scontrol.calls").exists()
    started = (slurm.folder / "srun.calls").read_text()
    assert "--ntasks=3 " in started and started.endswith("--concurrency 1 --each-gpu\n")
    if not said:
        assert (slurm.folder / "teacher.calls").read_text() == "bootstrap +continue=my run\n"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", slurm.port))


def test_a_port_that_is_taken_is_named(slurm):
    with socket.create_server(("127.0.0.1", slurm.port)):
        job = slurm.submit()
        assert job.wait(60) == 2 and "choose another with REDIS_PORT" in job.output()
