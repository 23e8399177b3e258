"""Whole runs, started as a user starts them."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from conftest import ORDERS, TINY_RUN, bootstrap, lemmata, read, same_sums

from lemmata import Agent, Run, Theory
from lemmata.logic.lemmas import library_file
from lemmata.logic.scripts import Theorem
from lemmata.logic.theory import shipped_theories

pytestmark = pytest.mark.slow


def test_the_run_directory(finished_run):
    run, _ = finished_run
    each_iteration = {f"{k}_{i}.json" for k in ("outcomes", "examples", "results") for i in (0, 1)}
    others = {
        "0.pt",
        "1.pt",
        "2.pt",
        "log.jsonl",
        "metrics.jsonl",
        "library.p",
        "library.json",
        "report.html",
        "run.json",
        ".hydra",
        "state",
    }
    assert {path.name for path in run.iterdir()} == each_iteration | others
    assert read(run / "run.json")["format_version"] == 3
    assert len({(run / f"{number}.pt").read_bytes() for number in range(3)}) == 3
    assert lemmata("check", run / "library.p").returncode == 0

    log, outcomes = read(run / "log.jsonl"), read(run / "outcomes_1.json")
    posing, training = {"iteration", "msg", "conjectures"}, {"iteration", "msg"}
    assert [set(entry) for entry in log] == [posing, training] * 2
    searched = [
        row["problem"] for row in outcomes if not row["hindsight"] and not row["counterexample"]
    ]
    assert searched == log[0]["conjectures"] + log[2]["conjectures"] and len(searched) == 48
    assert [row for row in outcomes if row["iteration"] == 0] == read(run / "outcomes_0.json")
    proved = [row["problem"] for row in outcomes if row["proof"]]
    assert len(set(proved)) == len(proved) > 5
    for row in outcomes:
        assert {"name", "source", "expansions", "timed_out"} <= set(row)
        if row["status"] == "proved":
            assert row["proof_features"]["length"] == len(row["actions"]) and row["logprob"] <= 0
            assert row["difficulty"] in ("hard", "easy", "triv")
        else:
            label = "refuted" if row["counterexample"] else "fail"
            assert (row["proof"], row["actions"], row["difficulty"]) == (None, None, label)
    assert [result["statement"] for result in read(run / "results_1.json")] == searched[24:]

    for row in read(run / "metrics.jsonl"):
        assert sum(row["counts"].values()) == 24 + row["counts"]["refuted"] > 24
        assert row["train_steps"] == 8
        assert all(loss > 0 for loss in row["losses"].values())
        assert {"conjecture", "search", "train", "evaluate"} <= set(row["seconds"])
        assert row["evaluation"]["kleene"]["total"] == 30
    assert row["library"]["admitted"] == len(read(run / "library.json")) > 0


def test_what_a_person_sees(finished_run):
    run, finished = finished_run
    assert [line.split(":")[0] for line in finished.stderr.splitlines()[1:]] == [
        "before training",
        "iteration 0",
        "iteration 1",
    ]
    first, last = read(run / "metrics.jsonl")
    before, after = first["first_evaluation"]["kleene"], last["evaluation"]["kleene"]
    assert f"{before['proved']}/30 -> {after['proved']}/30" in finished.stdout
    assert " uses  " in finished.stdout and str(run) in finished.stdout


@same_sums
def test_a_seed_decides_the_run_and_workers_and_evaluation_do_not(finished_run, tmp_path):
    run, _ = finished_run
    bootstrap(tmp_path / "same", "workers=3", "evaluation.enabled=false")
    bootstrap(tmp_path / "other", "seed=1", "evaluation.enabled=false", "outcomes.cumulative=false")
    for name in ("outcomes_1.json", "examples_1.json", "2.pt"):
        assert (tmp_path / "same" / name).read_bytes() == (run / name).read_bytes()
        assert (tmp_path / "other" / name).read_bytes() != (run / name).read_bytes()
    assert {row["iteration"] for row in read(tmp_path / "other" / "outcomes_1.json")} == {1}


@pytest.mark.parametrize("name", [*shipped_theories(), ORDERS], ids=lambda name: Path(name).stem)
def test_the_loop_runs_on_every_theory(name, tmp_path):
    run = tmp_path / "run"
    bootstrap(run, f"theory.path={name}" if name == ORDERS else f"theory={name}")
    rows = [row for row in read(run / "outcomes_1.json") if row["proof"]]
    theorems = [Theorem(row["name"], row["problem"], row["proof"]) for row in rows]
    lemmas = Agent.load(run).lemmas
    (tmp_path / "all.p").write_text(library_file(Theory.load(name), lemmas, theorems))
    count = len(lemmas) + len(rows)
    assert rows and f"{count} of {count} proofs" in lemmata("check", tmp_path / "all.p").stdout
    assert bool(read(run / "metrics.jsonl")[-1]["evaluation"]) == (name != ORDERS)


def test_a_run_goes_on_when_nothing_is_proved_and_when_conjectures_run_short(tmp_path):
    source = "= : [('t : type) -> 't -> 't -> prop]. t : type. a : t. b : t. c : t."
    # The one-token statements are the propositions, and only hindsight can find the equation.
    source += " red : [t -> prop]. p : prop = (red a). ab : (= a b). bc : (= b c)."
    (tmp_path / "own.p").write_text(source)
    own = [f"theory.path={tmp_path}/own.p", "max_conjecture_tokens=1"]
    own += ["refutation.enabled=false", "sources.pairs=false", "sources.subgoals=false"]
    finished = bootstrap(tmp_path / "run", *own, "sources.retries=false")
    first, second = read(tmp_path / "run" / "metrics.jsonl")
    assert first["counts"]["proved"] == second["counts"]["proved"] == 0
    assert first["hindsight"] == 1 and first["losses"]["policy"] > 0
    assert "ran short" in finished.stderr


def test_the_uniform_agent_and_the_search_timeout(tmp_path):
    limits = ["proof_search_timeout=0.02", "agent.max_mcts_nodes=1000000000"]
    bootstrap(tmp_path, "agent=mcts", "theory=nat-mul", "iterations=1", *limits)
    late = [row for row in read(tmp_path / "outcomes_0.json") if row["timed_out"]]
    assert {(row["status"], row["difficulty"]) for row in late} == {("timeout", "fail")}
    assert Agent.load(tmp_path).network is None


# Seconds. The grace is for a busy machine: a run that overlooked its budget would never end.
BUDGET, GRACE = 10, 5


def timed_run(directory, *overrides):
    start = time.monotonic()
    list(Run(*TINY_RUN, f"time_budget={BUDGET}", *overrides, directory=directory))
    seconds = time.monotonic() - start
    assert read(directory / "metrics.jsonl")[-1]["elapsed"] <= seconds
    return seconds


def test_a_time_budget_ends_a_run_with_a_trained_checkpoint(tmp_path):
    small = ["n_conjectures=8", "agent.policy.train_iterations=1", "evaluation.enabled=false"]
    seconds = timed_run(tmp_path, "iterations=null", "agent=mcts", *small)
    done = len(read(tmp_path / "metrics.jsonl"))
    assert done > 1 and BUDGET / 2 < seconds < BUDGET + GRACE
    assert (tmp_path / f"{done}.pt").exists() and not (tmp_path / f"{done + 1}.pt").exists()


def test_a_time_budget_cuts_an_endless_iteration_and_still_trains(tmp_path):
    endless = ["agent.max_mcts_nodes=1000000000", "agent.policy.train_iterations=1000000000"]
    assert BUDGET / 2 < timed_run(tmp_path, *endless) < BUDGET + GRACE
    assert read(tmp_path / "metrics.jsonl")[0]["train_steps"] >= 1
    assert (tmp_path / "0.pt").read_bytes() != (tmp_path / "1.pt").read_bytes()


@pytest.mark.parametrize(
    ("sent", "endless"),
    [
        (signal.SIGINT, "agent.max_mcts_nodes=1000000000"),
        (signal.SIGINT, "agent.policy.train_iterations=1000000000"),
        (signal.SIGKILL, "agent.max_mcts_nodes=1000000000"),
    ],
)
def test_a_stopped_run_leaves_whole_files_and_no_process(tmp_path, sent, endless):
    overrides = [*TINY_RUN, endless, "evaluation.enabled=false", f"hydra.run.dir={tmp_path}"]
    command = [sys.executable, "-m", "lemmata", "bootstrap", *overrides]
    awaited = tmp_path / ("examples_0.json" if "train" in endless else "log.jsonl")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as run:
        try:
            while not (awaited.exists() and psutil.Process(run.pid).children()):
                assert run.poll() is None
                time.sleep(0.1)
            time.sleep(1)
            children = psutil.Process(run.pid).children(recursive=True)
            os.killpg(run.pid, sent)
            # Workers share the pipe, so it ends only when all of them have.
            errors = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert "Traceback" not in errors
    if sent == signal.SIGINT:
        assert run.returncode == 130 and not any(child.is_running() for child in children)
    assert all(read(path) is not None for path in tmp_path.glob("*.json*"))
    assert Agent.load(tmp_path).network is not None and not list(tmp_path.glob(".*partial"))


def test_a_mistake_leaves_no_directory_and_a_run_is_never_overwritten(finished_run, tmp_path):
    refused = lemmata("bootstrap", "theory.premises=[nope]", cwd=tmp_path)
    assert refused.returncode == 2 and "`nope`" in refused.stderr and not list(tmp_path.iterdir())
    run, _ = finished_run
    before = {path: path.read_bytes() for path in run.rglob("*.*") if path.is_file()}
    refused = lemmata("bootstrap", f"hydra.run.dir={run}", "seed=5")
    assert refused.returncode == 2 and "already holds a run" in refused.stderr
    assert before == {path: path.read_bytes() for path in run.rglob("*.*") if path.is_file()}
