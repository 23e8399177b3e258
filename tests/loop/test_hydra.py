"""Hydra runs the job: its launchers, its sweepers and its flags."""

import logging
import os
import signal
import subprocess
import sys

import psutil
import pytest
import yaml
from conftest import UNIFORM_RUN, assert_same_run, cold_lemmata, read, wait_until

from lemmata import Run
from lemmata.cli.main import main

pytestmark = pytest.mark.slow
SHORT = [*UNIFORM_RUN, "iterations=1", "n_conjectures=8"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """`lemmata bootstrap` in this process, which has imported torch already."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    # Hydra leaves its handlers on streams that pytest closes.
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)

    def run(*arguments, status=0):
        returned, printed = main(["bootstrap", *arguments]), capsys.readouterr()
        assert returned == status, printed.err
        return printed.out if status == 0 else printed.err

    return run


def stored(run):
    return yaml.safe_load((run / ".hydra" / "config.yaml").read_text())


def test_printing_the_config(command, tmp_path):
    linked = "n_conjectures=${agent.max_mcts_nodes}"
    assert yaml.safe_load(command(linked, "--cfg", "job"))["n_conjectures"].startswith("${")
    assert yaml.safe_load(command(linked, "--cfg", "job", "--resolve"))["n_conjectures"] == 1000
    whole = yaml.safe_load(command("--cfg", "all", "hydra/launcher=joblib"))
    assert whole["seed"] == 0 and "Joblib" in whole["hydra"]["launcher"]["_target_"]
    assert yaml.safe_load(command("--cfg", "job", "-p", "library"))["max_lemmas"] == 64
    assert [
        each["seed"] for each in yaml.safe_load_all(command("-m", "seed=1,2", "-c", "job"))
    ] == [1, 2]
    assert "theory/groups" in command("theory=groups", "--info", "defaults")
    assert not list(tmp_path.iterdir())


def test_a_sweep_from_a_config_with_its_own_folder_and_environment(command, tmp_path):
    (tmp_path / "spy.py").write_text(
        "import os\ndef note(_):\n    open('note', 'w').write(os.environ['GREETING'])\n"
    )
    (tmp_path / "set.txt").write_text("(= z z)")
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment" / "mine.yaml").write_text("""# @package _global_
plugins: {callbacks: {spy: {_target_: spy.note}}}
theory: {statement_sets: [set.txt]}
hydra:
  mode: MULTIRUN
  sweep: {dir: sweep, subdir: "seed_${seed}"}
  sweeper: {params: {seed: "3,4"}}
  job: {chdir: true, env_set: {GREETING: hello}}
""")
    command(*SHORT, "--config-dir", ".", "+experiment=mine")
    for seed in (3, 4):
        run = tmp_path / "sweep" / f"seed_{seed}"
        assert (stored(run)["seed"], (run / "note").read_text()) == (seed, "hello")
        assert (run / "1.pt").exists() and (run / ".hydra" / "hydra.yaml").exists()


def test_no_launch_damages_the_stored_config(command, tmp_path, monkeypatch):
    run, first = tmp_path / "0", [*SHORT, "seed=5", "hydra.run.dir=0", "hydra.output_subdir=.hydra"]
    command(*first)
    before = {path: path.read_bytes() for path in (run / ".hydra").iterdir()}
    assert "already holds a run" in command(*first, status=2)
    assert "already holds a run" in command("-m", "seed=1,2", "hydra.sweep.dir=.", status=2)
    assert "cannot change" in command("+continue=0", "theory=groups", status=2)
    command("+continue=0")
    monkeypatch.setenv("SLURM_RESTART_COUNT", "1")
    command(*first)
    assert "already holds a run" in command(*first, "seed=6", status=2)
    assert {path: path.read_bytes() for path in (run / ".hydra").iterdir()} == before
    assert list(tmp_path.iterdir()) == [run]
    config = stored(run)
    command("+continue=0", "iterations=2")
    assert (
        stored(run)
        == config | {"iterations": 2}
        == yaml.safe_load(command("+continue=0", "-c", "job"))
    )


def test_a_mistake_in_any_job_of_a_sweep_stops_it_before_the_first(command, tmp_path):
    said = command("-m", *SHORT, "theory=lists,grops", "lanes=1,99", status=2)
    assert "`grops`" in said and "lanes must be at most 16" in said and not list(tmp_path.iterdir())


def test_optuna_optimises_the_metric_with_jobs_on_joblib(tmp_path):
    sweep = ["-m", "hydra/sweeper=optuna", "hydra/launcher=joblib", "hydra.sweep.dir=sweep"]
    sweep += [
        "hydra.sweeper.direction=maximize",
        "hydra.sweeper.n_trials=3",
        "hydra.launcher.n_jobs=2",
    ]
    sweep += ["hydra.sweeper.sampler.seed=0", "job.metric=conjectures"]
    finished = cold_lemmata("bootstrap", *SHORT, *sweep, "n_conjectures=range(2,40)", cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    runs = {
        read(run / "metrics.jsonl")[0]["conjectures"]: run for run in tmp_path.glob("sweep/[0-9]")
    }
    best = yaml.safe_load((tmp_path / "sweep" / "optimization_results.yaml").read_text())
    assert len(runs) == 3 and best["best_value"] == max(runs) and "Joblib" in finished.stdout
    assert best["best_params"] == {"n_conjectures": stored(runs[max(runs)])["n_conjectures"]}


def test_a_job_that_submitit_requeues_resumes(tmp_path):
    (tmp_path / "gate.py").write_text(
        "import os, time\ndef wait(_):\n    if not os.path.exists('pid'):\n"
        "        open('new', 'w').write(str(os.getpid())), os.rename('new', 'pid')\n"
        "        time.sleep(200)\n"
    )
    launch = ["-m", "hydra/launcher=submitit_local", "hydra.sweep.dir=sweep"]
    launch += ["+plugins.callbacks.gate._target_=gate.wait"]
    with subprocess.Popen(["lemmata", "bootstrap", *UNIFORM_RUN, *launch], cwd=tmp_path) as head:
        try:
            wait_until((tmp_path / "pid").exists)
            config = stored(tmp_path / "sweep" / "0")
            os.kill(int((tmp_path / "pid").read_text()), signal.SIGUSR2)
            assert head.wait(200) == 0
        finally:
            for process in psutil.Process(head.pid).children(True) if head.poll() is None else []:
                process.kill()
            head.kill()
    [log] = tmp_path.glob("sweep/.submitit/*/*_log.err")
    assert "Resuming before iteration 1" in log.read_text()
    assert stored(tmp_path / "sweep" / "0") == config
    list(Run(*UNIFORM_RUN, directory=tmp_path / "whole"))
    assert_same_run(tmp_path / "sweep" / "0", tmp_path / "whole")
