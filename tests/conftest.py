import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
import torch
from forking import Forked

from lemmata import Theory
from lemmata.logic.theory import shipped_theories
from lemmata.prover.lessons import with_lessons
from lemmata.prover.settings import Tuning
from lemmata.run.config.compose import compose_job
from lemmata.run.config.mistakes import raise_together

ROOT = Path(__file__).parent.parent
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
for name in ("DISTRIBUTED", "REDIS"):
    os.environ.pop(name, None)
# A shell's background job ignores Ctrl-C, and so would every process that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Threads that wait for each other crawl when tests share the cores.
torch.set_num_threads(1)

ORDERS = Path(__file__).parent / "conformance" / "theories" / "orders.p"
# A run that takes seconds, and still goes through every step.
TINY_RUN = [
    "iterations=2",
    "n_conjectures=24",
    "task_size=8",
    "workers=1",
    "job.report=false",
    "agent.max_mcts_nodes=30",
    "agent.policy.n_embd=32",
    "agent.policy.train_iterations=8",
    "agent.policy.batch_size=512",
    "agent.policy.precision=fp32",
    "agent.policy.train_threads=1",
    "agent.policy.train_processes=1",
]
# Long enough for an iteration to be posed while another is out.
LAGGED_RUN = [*TINY_RUN, "lag=1", "iterations=3", "n_conjectures=16", "evaluation.every=2"]
# A tiny run without a network, whose workers need not import torch.
UNIFORM_RUN = [*TINY_RUN, "agent=mcts", "theory=nat-add", "evaluation.enabled=false"]
same_sums = pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU's sums have no fixed order")


def configured(*overrides, name="bootstrap", folder=None):
    """The job of a config that has no mistake in its values."""
    job = compose_job(name, overrides, folder)
    raise_together(job.mistakes)
    return job


def taught(theory, result):
    """A search's result with its lessons, as the teacher has it."""
    return with_lessons(theory, result, Tuning.discount, pytest.fail)


def lemmata(*arguments, **options):
    with tempfile.TemporaryDirectory() as folder:
        streams = Path(folder, "out"), Path(folder, "err")
        status = Forked(arguments, *streams, **options).wait(300)
        return subprocess.CompletedProcess(arguments, status, *map(Path.read_text, streams))


def cold_lemmata(*arguments, **options):
    command = [sys.executable, "-m", "lemmata", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def read(path):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_text().splitlines()]
    return json.loads(path.read_text())


def program(name, package):
    """The path of a program that `make tools` installs."""
    found = shutil.which(name)
    if found is None:
        pytest.skip(f"{name} is missing: run `make tools`, or install {package}")
    return found


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.02)
    return result


def assert_same_run(run, reference):
    """Equal but for timings."""
    last = read(reference / "metrics.jsonl")[-1]["iteration"]
    numbered = (f"outcomes_{last}.json", f"examples_{last}.json", f"{last + 1}.pt")
    for name in ("log.jsonl", "library.p", *numbered):
        assert (run / name).read_bytes() == (reference / name).read_bytes(), name
    untimed = {"seconds": None, "busy": None, "elapsed": None}
    ours, theirs = ([row | untimed for row in read(r / "metrics.jsonl")] for r in (run, reference))
    assert ours == theirs


def bootstrap(run_dir, *overrides, command=lemmata):
    finished = command("bootstrap", *TINY_RUN, f"hydra.run.dir={run_dir}", *overrides)
    assert finished.returncode == 0, finished.stderr
    assert "warning" not in finished.stderr.lower(), finished.stderr
    return finished


@pytest.fixture(params=[*shipped_theories(), ORDERS], ids=lambda theory: Path(theory).stem)
def any_theory(request):
    return Theory.load(request.param)


@pytest.fixture
def theory_from(tmp_path):
    def load(source, premises=None):
        path = tmp_path / "own.p"
        path.write_text(source)
        return Theory.load(path, premises)

    return load


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    """A tiny run on propositional logic: its directory, and what it printed."""
    run_dir = tmp_path_factory.mktemp("runs") / "run"
    return run_dir, bootstrap(run_dir, "job.report=true", command=cold_lemmata)


@pytest.fixture(scope="session")
def lagged_run(tmp_path_factory):
    """The directory of an undisturbed run with `lag=1` on one local process."""
    run_dir = tmp_path_factory.mktemp("runs") / "lagged"
    bootstrap(run_dir, *LAGGED_RUN)
    return run_dir


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Under CI a skip hides a missing program, so only GPU tests may."""
    report = yield
    if report.skipped and os.environ.get("CI") and "GPU" not in str(report.longrepr):
        report.outcome = "failed"
    return report


def pytest_collection_modifyitems(items):
    """Files with slow tests go first, so that no core idles at the end."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)
