import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import bootstrap, lemmata

from lemmata import Theory

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
KLEENE = ROOT / "theories" / "propositional-logic" / "kleene.txt"
ZERO_ADD = "[('a : nat) -> (= (+ z 'a) 'a)]"
ADD_COMM = "[('a : nat) -> ('b : nat) -> (= (+ 'a 'b) (+ 'b 'a))]"


def test_prove_writes_json_and_a_file_that_checks(tmp_path):
    output = tmp_path / "proofs.p"
    options = ["--json", "--nodes", 50, "--output", output]
    finished = lemmata("prove", "--theory", "propositional-logic", KLEENE, *options)
    rows = [json.loads(line) for line in finished.stdout.splitlines()]
    assert finished.returncode == 0 and [row["name"] for row in rows[6:9]] == ["7", "8a", "8b"]
    assert {"name", "statement", "status", "expansions", "seconds", "proof"} <= set(rows[0])
    assert {row["status"] for row in rows} == {"proved", "unknown"} and len(rows) == 30
    proved = sum(row["proof"] is not None for row in rows)
    checked = lemmata("check", output)
    assert checked.returncode == 0 and f"{proved} of {proved} proofs hold" in checked.stdout


def test_prove_with_an_agent_repeats_the_runs_evaluation(tmp_path):
    run = tmp_path / "run"
    bootstrap(run, "task_size=null", "iterations=1")
    printed = lemmata("prove", "--agent", run, KLEENE, "--json", "--nodes", 30).stdout
    names = [row["name"] for row in map(json.loads, printed.splitlines()) if row["proof"]]
    metrics = json.loads((run / "metrics.jsonl").read_text().splitlines()[-1])
    assert names == metrics["evaluation"]["kleene"]["names"]


def test_conjecture_prints_distinct_statements_by_seed(finished_run):
    first, again, other = (
        lemmata("conjecture", "--theory", "lists", "-n", 40, "--seed", seed).stdout.splitlines()
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len({Theory.load("lists").canonical(line) for line in first}) == 40
    assert (
        lemmata("conjecture", "--agent", finished_run[0] / "1.pt", "-n", 3).stdout.count("\n") == 3
    )


def test_hindsight_prints_a_file_that_checks(tmp_path):
    (tmp_path / "found.p").write_text(lemmata("hindsight", "--theory", "nat-add", ADD_COMM).stdout)
    checked = lemmata("check", tmp_path / "found.p")
    assert checked.returncode == 0 and "hindsight_1: ok" in checked.stdout


def test_check_gives_each_verdict_whatever_came_before(tmp_path):
    (tmp_path / "file.p").write_text(
        "p : prop.\ntheorem broken : [p -> { }\ntheorem open : p { }\n"
        "theorem user : p { show p by open. }\ntheorem fine : [p -> p] { intro h : p. }"
    )
    checked = lemmata("check", tmp_path / "file.p")
    verdicts = [line for line in checked.stdout.splitlines() if line.endswith(("ok", "FAILED"))]
    assert verdicts == ["broken: FAILED", "open: FAILED", "user: FAILED", "fine: ok"]
    assert checked.returncode == 1 and "file.p:4:30: this depends on `open`" in checked.stdout
    statuses = [lemmata("check", tmp_path / "file.p", n).returncode for n in ("fine", "user", "x")]
    assert statuses == [0, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["prove", "--theory", "nat", ZERO_ADD], "unknown theory `nat`"),
        (["prove", "--theory", "groups", ZERO_ADD], "1:8: `nat` is not declared"),
        (["prove", "--theory", "groups", "absent.txt"], "neither a file nor a statement"),
        (["prove", "--theory", "groups", KLEENE], "kleene.txt:6:"),
        (["prove", "--theory", "nat-add", ZERO_ADD, "--nodes", "0"], "--nodes"),
        (["prove", "--theory", "nat-add", ZERO_ADD, "--output", "absent/x.p"], "cannot write"),
        (["prove", "--theory", "nat-add", ZERO_ADD, "--agent", KLEENE], "no Lemmata checkpoint"),
        (["prove", ZERO_ADD], "--theory"),
        (["hindsight", "--theory", "nat-add", "(s z)"], "expected a proposition"),
        (["check", "absent.p"], "cannot read absent.p"),
        (["check", sys.executable], "not text"),
        (["bootstrap", "+sed=1"], "did you mean `seed`"),
        (["bootstrap", "--config-name", "boostrap"], "did you mean `bootstrap`"),
        (["proof"], "invalid choice"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(arguments, cause, tmp_path):
    finished = lemmata(*arguments, cwd=tmp_path)
    assert finished.returncode != 0 and finished.stdout == ""
    assert cause in finished.stderr and "Traceback" not in finished.stderr


def test_an_agent_of_another_theory_is_refused_unless_it_is_portable(finished_run):
    finished = lemmata(
        "conjecture", "--theory", "groups", "--agent", ROOT / "tests/fixtures/run-v1"
    )
    assert finished.returncode == 2 and "belongs to another theory" in finished.stderr
    finished = lemmata("prove", "--theory", "groups", "--agent", finished_run[0], "(= id id)")
    assert "proved 1 of 1" in finished.stdout and "note: 0 of the agent's" in finished.stderr


@pytest.mark.parametrize(
    ("script", "arguments", "printed"),
    [
        ("proofsearch.py", ["--theory", "nat-add", ZERO_ADD], "induct on 'a."),
        ("conjecture.py", ["--theory", "groups", "-n", "5"], "(= "),
        ("hindsight.py", ["--theory", "nat-add", ADD_COMM], "theorem hindsight_1"),
        ("bootstrap.py", ["theory=groups", "--cfg", "job"], "name: groups"),
    ],
)
def test_the_scripts_run_and_import_no_torch_without_a_model(script, arguments, printed):
    command = [sys.executable, "-X", "importtime", ROOT / script, *arguments]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = [line.split("|")[-1].strip() for line in finished.stderr.splitlines()]
    assert printed in finished.stdout and "lemmata._peano" in imported and "torch" not in imported
