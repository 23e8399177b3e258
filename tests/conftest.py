import os
import subprocess
import sys
from pathlib import Path

import pytest

from lemmata import Theory
from lemmata.logic.theory import shipped_theories

ORDERS = Path(__file__).parent / "conformance" / "theories" / "orders.p"
# A run that takes seconds, and still goes through every step.
TINY_RUN = [
    "iterations=2",
    "n_conjectures=24",
    "agent.max_mcts_nodes=30",
    "agent.policy.n_embd=32",
    "agent.policy.train_iterations=8",
    "agent.policy.batch_size=512",
]


def lemmata(*arguments, **options):
    command = [sys.executable, "-m", "lemmata", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def bootstrap(run_dir, *overrides):
    finished = lemmata("bootstrap", *TINY_RUN, f"hydra.run.dir={run_dir}", *overrides)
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
    return run_dir, bootstrap(run_dir)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Under CI a skip hides a missing program, so only GPU tests may."""
    report = yield
    if report.skipped and os.environ.get("CI") and "GPU" not in str(report.longrepr):
        report.outcome = "failed"
    return report
