"""Training by several processes, which without GPUs are on the CPU and speak through gloo."""

import signal
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import psutil
import pytest
import torch
import yaml
from conftest import TINY_RUN, same_sums, wait_until

from lemmata import Agent, Run, Theory
from lemmata._peano import EngineError
from lemmata.agent import devices
from lemmata.agent.parallel import make_trainer
from lemmata.agent.settings import Shape
from lemmata.device.workload import Workload

pytestmark = pytest.mark.slow
THEORY = Theory.load("nat-add")


def replicas(parent=None):
    children = psutil.Process(parent).children()
    return [each for each in children if "lemmata.agent.replica" in each.cmdline()]


def test_two_processes_train_as_one_does():
    workload = Workload.of(THEORY, seed=0)
    shape = Shape(1, 2, 16, "portable")
    agents = [Agent.create(THEORY, ["hard"], shape, seed=0) for _ in range(2)]
    options = {"lr": 0.01, "batch_tokens": 300, "replay_size": 40, "precision": "fp32"}
    alone, shared = (make_trainer(a, THEORY.engine, n, **options) for n, a in enumerate(agents, 1))
    with closing(shared):
        # With one example a process has none, and most heads are unused. Then the buffer overflows.
        for new in (workload.conjectures[:1], workload.states[:30], workload.conjectures[:20], []):
            losses = []
            for trainer in (alone, shared):
                trainer.remember(new)
                losses.append(np.array(list(trainer.train(4, seed=len(new))), float))
            np.testing.assert_allclose(*losses, rtol=1e-4)
        torch.testing.assert_close(*(a.network.state_dict() for a in agents), atol=1e-4, rtol=0)
        assert agents[1].network.steps_trained == 16
        assert len(list(shared.train(1000, 0, deadline=time.monotonic()))) == 1

        processes, before = replicas(), agents[1].to_bytes()
        hosts = {each.laddr.ip for process in processes for each in process.net_connections()}
        assert len(processes) == 2 and hosts <= {"127.0.0.1", "::1"}
        with pytest.raises(EngineError, match="died with exit status -9"):
            for step, _ in enumerate(shared.train(10**6, seed=0)):
                if step == 1:
                    processes[1].kill()
        assert agents[1].to_bytes() == before and not replicas()


SCRIPT = """
import os, sys
from lemmata import Run

for iteration in Run(*sys.argv[1:], directory="run"):
    if iteration.number == 1:
        print(flush=True)
        input()
"""


@same_sums
def test_a_script_with_no_guard_is_killed_and_resumes_exactly(tmp_path):
    run = [*TINY_RUN, "theory=nat-add", "n_conjectures=8", "evaluation.enabled=false"]
    run += ["iterations=2", "agent.policy.train_processes=2"]
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "script.py", *run], cwd=tmp_path, **pipes) as teacher:
        assert teacher.stdout.readline()
        processes = replicas(teacher.pid)
        teacher.send_signal(signal.SIGKILL)
    assert len(processes) == 2
    wait_until(lambda: all(not p.is_running() or p.status() == "zombie" for p in processes))

    # Without its last checkpoint the run repeats an iteration, now with new processes.
    last = tmp_path / "run" / "2.pt"
    undisturbed = last.read_bytes()
    last.unlink()
    assert [each.number for each in Run(directory=tmp_path / "run", resume=True)][-1] == 1
    assert last.read_bytes() == undisturbed and not replicas()


def test_the_number_of_processes_follows_the_gpus_once(tmp_path, monkeypatch):
    run = [each for each in TINY_RUN if "train_processes" not in each]
    run += ["iterations=0", "evaluation.enabled=false"]
    monkeypatch.setattr(devices, "best_device", lambda: torch.device("cpu"))
    monkeypatch.setattr("lemmata.agent.agent.best_device", devices.best_device)
    for gpus, overrides in ((3, run), (0, [])):
        monkeypatch.setattr(devices, "count_gpus", lambda gpus=gpus: gpus)
        list(Run(*overrides, directory=tmp_path / "run", resume=True))
        stored = yaml.safe_load((tmp_path / "run" / ".hydra" / "config.yaml").read_text())
        assert stored["agent"]["policy"]["train_processes"] == 3
