"""Problem files, wherever a theory or something to prove is taken."""

import json
import subprocess
import sys

import pytest
from conftest import ROOT, UNIFORM_RUN, lemmata, program, read

from lemmata import Theory, prove
from lemmata.posing.sampling import sample

PROGRAM = """\
(declare-datatype Count ((none) (next (before Count))))
(define-fun-rec copy ((n Count)) Count (match n ((none none) ((next m) (next (copy m))))))
(define-fun grow ((n Count)) Count (next n))
"""
TRUE = "(assert (not (forall ((n Count)) (= (copy n) n))))\n(check-sat)\n"
FALSE = "(prove (forall ((n Count)) (= (copy n) none)))\n"


@pytest.fixture
def write(tmp_path):
    def write(text, name="problem.smt2"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def verdict(*arguments):
    finished = lemmata("prove", "--json", *arguments)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def test_a_script_and_its_conversion_are_proved_and_the_proof_checks(write, tmp_path):
    script = write(PROGRAM + TRUE)
    converted = write(lemmata("convert", script).stdout, "converted.p")
    assert "grow" not in converted.read_text()
    assert "grow" in lemmata("convert", "--all", script).stdout
    for path in (script, converted):
        checked = lemmata("check", path)
        assert checked.returncode == 1 and "1 open goal" in checked.stdout
        row = verdict(path, "--output", tmp_path / "proof.p")
        assert (row["name"], row["status"], row["assumed"]) == ("goal", "proved", [])
        checked = lemmata("check", tmp_path / "proof.p")
        assert checked.returncode == 0 and "goal: ok" in checked.stdout


def test_a_counterexample_counts_only_if_every_assertion_is_there(write):
    assert verdict(write(PROGRAM + FALSE))["status"] == "refuted"
    # This is false of Count, so the script has no model.
    collapse = "(declare-fun p (par (a) ((a) Bool)))"
    collapse += (
        "(assert (par (a) (forall ((x a)) (and (p x) (=> (p x) (forall ((y a)) (= x y)))))))"
    )
    assert verdict(write(PROGRAM + collapse + FALSE), "--nodes", 20)["status"] != "refuted"


def test_a_result_lists_what_it_assumes(write):
    path = write(PROGRAM + "(define-fun-rec spin ((n Count)) Count (spin (next n)))" + TRUE)
    assert verdict(path)["assumed"] == ["spin"] and "spin */" in lemmata("prove", path).stdout
    theory = Theory.load(path)
    assert prove(theory, theory.goals[0].text).assumed == ["spin"]
    assert Theory.from_record(theory.record()).assumed == ["spin"]


def test_a_script_serves_as_a_theory_and_as_a_statement_file(write):
    script = write(PROGRAM + FALSE)
    assert verdict("--theory", script, "(= (grow none) (next none))")["status"] == "proved"
    assert verdict("--theory", "nat-add", script)["status"] == "refuted"
    assert verdict("--theory", "nat-add", write("(= z z)", "lines.smt2"))["name"] == "line 1"


@pytest.mark.parametrize("command", ["prove", "convert"])
def test_a_bad_script_gets_its_place_and_cause(write, command):
    finished = lemmata(command, write(PROGRAM + "(prove (= none true))"))
    assert finished.returncode == 2 and not finished.stdout
    assert "problem.smt2:4:16: expected a term of sort Count" in finished.stderr


def test_a_file_without_a_goal_is_no_problem(write):
    finished = lemmata("prove", write(PROGRAM))
    assert finished.returncode == 2 and "has no goal" in finished.stderr


def test_a_file_beside_it_comes_before_a_standard_one(write):
    path = write('import "std/nat.p".', "own.p")
    assert "implies" in Theory.load(path).source
    write("data bool { false. true. }\ntheorem theirs : (= true false) { }", "std/bool.p")
    theory = Theory.load(path)
    assert "implies" not in theory.source and "theirs" not in theory.source and not theory.goals


def test_proving_a_problem_imports_nothing_heavy(write):
    command = [sys.executable, "-X", "importtime", "-m", "lemmata", "prove", write(PROGRAM + TRUE)]
    finished = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "goal: proved" in finished.stdout and "argparse" in imported
    assert not imported & {"torch", "numpy", "hydra", "multiprocessing"}


@pytest.mark.slow
def test_the_loop_learns_about_a_script(write, tmp_path):
    script, run = write(PROGRAM + TRUE), tmp_path / "run"
    overrides = [each for each in UNIFORM_RUN if not each.startswith("theory=")]
    finished = lemmata("bootstrap", *overrides, f"theory.path={script}", f"hydra.run.dir={run}")
    assert finished.returncode == 0, finished.stderr
    assert lemmata("check", run / "library.p").returncode == 0
    assert verdict("--agent", run, script)["status"] == "proved"


def test_conjectures_are_about_a_scripts_functions_and_quantify_over_theirs(write):
    script = """
    (declare-datatype Row (par (a) ((end) (next (front a) (rest (Row a))))))
    (define-fun-rec each (par (a) (((f (=> a a)) (r (Row a))) (Row a)))
      (ite ((_ is end) r) r (next (@ f (front r)) (each f (rest r)))))
    (define-fun-rec tally (par (a) (((r (Row a))) Int))
      (match r ((end 0) ((next x q) (+ 1 (tally q))))))
    (prove (par (a) (forall ((f (=> a a)) (r (Row a))) (= (tally (each f r)) (tally r)))))
    """
    samples = sample(Theory.load(write(script)), None, 600, seed=0)

    def share(*parts):
        return sum(any(part in each for part in parts) for each in samples) / len(samples)

    assert min(share("(each 'f "), share("(tally ")) > 0.08
    assert share("some_", "lambda", "(front ", "(rest ", "(bit", "(div ", "(mod ") < 0.08


@pytest.mark.slow
def test_the_benchmark_counts_resumes_and_has_proofs_checked(write, tmp_path):
    program("coqc", "Coq")
    for name, goal in {"true": TRUE, "false": FALSE, "bad": "("}.items():
        write(PROGRAM + goal, f"set/{name}.smt2")
    command = [sys.executable, ROOT / "benchmarks" / "induction.py", "set", "--output", "out"]
    command += ["--contestants", "prove", "--export", "coq"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert "| set | prove | 3 | 1 | 1 | 1 |" in printed and "coq accepts 1 of 1" in printed
    journal = tmp_path / "out" / "results.jsonl"
    rows = read(journal)
    journal.write_text(journal.read_text()[:-9])
    subprocess.check_output(command, cwd=tmp_path)
    assert read(journal)[:2] == rows[:2] and len(read(journal)) == 3
    assert (tmp_path / "out" / "settled.png").stat().st_size
