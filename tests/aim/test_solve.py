"""`solve` and `discover`, from Python and as commands."""

import json
import re
import signal
import subprocess
import sys

import pytest
from conftest import ROOT, lemmata, program

from lemmata import InputError, SearchResult, Theory, solve
from lemmata.aim.campaign import Campaign, Goal
from lemmata.aim.discover import discover
from lemmata.aim.settings import Plan
from lemmata.cli.main import main

EXAMPLES = ROOT / "examples" / "problems"
LISTS = """
data nat { z. s nat. }
data list { nil. cons nat list. }
function + : [nat -> nat -> nat] { (+ z 'b) = 'b. (+ (s 'a) 'b) = (s (+ 'a 'b)). }
function app : [list -> list -> list] {
    (app nil 'ys) = 'ys. (app (cons 'x 'xs) 'ys) = (cons 'x (app 'xs 'ys)). }
function rev : [list -> list] {
    (rev nil) = nil. (rev (cons 'x 'xs)) = (app (rev 'xs) (cons 'x nil)). }
function len : [list -> nat] { (len nil) = z. (len (cons 'x 'xs)) = (s (len 'xs)). }
"""
ONTO = """function onto : [list -> list -> list] {
    (onto nil 'ys) = 'ys. (onto (cons 'x 'xs) 'ys) = (onto 'xs (cons 'x 'ys)). }
"""
SETS = """= : [('t : type) -> 't -> 't -> prop]. set : type.
cup : [set -> set -> set]. sub : [set -> set -> prop].
refl : (sub 'a 'a). trans : [(sub 'a 'b) -> (sub 'b 'c) -> (sub 'a 'c)].
same : [(sub 'a 'b) -> (sub 'b 'a) -> (= 'a 'b)].
left : (sub 'a (cup 'a 'b)). right : (sub 'b (cup 'a 'b)).
least : [(sub 'a 'c) -> (sub 'b 'c) -> (sub (cup 'a 'b) 'c)].
"""
# With a premise on `stay` that the tester cannot verify, it can be neither proved nor refuted.
ENDLESS = """data bool { false. true. } data nat { z. s nat. } stay : [nat -> bool].
assumed function climb : [nat -> bool] { (climb 'n) = (climb (s 'n)). }
theorem same : (= (climb 'n) (stay 'n)) { }
"""


def problem(folder, text, name="problem.p"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


def bare(statement):
    return re.sub(r"\('\w+ : \w+\) -> ", "", statement).strip("[]").replace("'", "")


def rows(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_an_accumulator_gets_its_lemma():
    [result] = solve(EXAMPLES / "flatten.smt2")
    assert isinstance(result, SearchResult) and (result.name, result.status) == ("goal", "proved")
    assert any("(list a b)" in bare(lemma) for lemma in result.lemmas)
    assert [each.name for each in result.lemma_proofs][:2] == ["lemma_1", "lemma_2"]


def test_goals_share_lemmas_and_an_open_or_false_one_is_never_cited(tmp_path):
    goals = """theorem wrong : (= (rev 'xs) 'xs) { }
        theorem fast : (= (onto 'xs nil) (rev 'xs)) { }
        theorem lemma_1 : (= (len (onto 'xs nil)) (len 'xs)) { }"""
    path, output = problem(tmp_path, LISTS + ONTO + goals), tmp_path / "out.p"
    wrong, fast, long = solve(path)
    assert [each.status for each in (wrong, fast, long)] == ["refuted", "proved", "proved"]
    assert wrong.counterexample and wrong.lemmas == []
    assert main(["solve", str(path), "--output", str(output)]) == 0
    assert main(["check", str(output)]) == 0
    assert "theorem lemma_1 : [('a : list) -> (= (len" in output.read_text()
    assert "wrong" not in output.read_text()


def test_a_campaign_takes_the_same_course_whatever_the_clock():
    theory = Theory.load(EXAMPLES / "compiler.p")

    def course(seconds_left):
        goal = Goal("correct", theory.canonical(theory.goals[0].text))
        campaign = Campaign(theory, [goal], lambda: seconds_left)
        while goal.is_open():
            campaign.play_round()
        return campaign.effort.expansions, campaign.stock.lemmas

    assert course(1000) == course(1e9)


def test_without_sources_there_is_no_lemma():
    theory = Theory.load(EXAMPLES / "compiler.p")
    goal = Goal("correct", theory.canonical(theory.goals[0].text))
    plan = Plan(stuck=False, laws=False, speculation=False, hindsight=False)
    campaign = Campaign(theory, [goal], lambda: 1000, plan=plan)
    for _ in range(3):
        campaign.play_round()
    assert goal.is_open() and goal.stuck and not campaign.stock.lemmas


def test_an_unsettled_goal_says_where_it_is_stuck(tmp_path, capsys):
    path = problem(tmp_path, ENDLESS + "agree : (= (stay (s 'n)) (stay 'n)).")
    assert main(["solve", str(path), "--timeout", "0.3", "--json"]) == 0
    [row] = rows(capsys)
    assert (row["status"], row["assumed"], row["lemmas"]) == ("timeout", ["climb"], [])
    assert row["stuck"] and row["file"] == str(path)


def test_several_files_keep_their_paths_and_a_bad_one_is_a_row(tmp_path, capsys):
    good = problem(tmp_path, LISTS + "theorem unit : (= (app 'xs nil) 'xs) { }", "in/a/good.p")
    bad = problem(tmp_path, "(assert", "in/b/bad.smt2")
    assert main(["solve", str(bad), str(good), "--json", "--output", str(tmp_path / "out")]) == 0
    first, second = rows(capsys)
    assert (first["status"], second["status"]) == ("error", "proved")
    assert "bad.smt2:1:" in first["error"] and "stuck" not in second
    assert [each.name for each in (tmp_path / "out").rglob("*.p")] == ["good.p"]
    assert (tmp_path / "out" / "a" / "good.p").exists()
    assert main(["solve", str(bad)]) == 2 and main(["solve", str(bad), str(bad)]) == 2
    assert main(["solve", str(good), "--output", str(good)]) == 2


def test_a_solver_s_answer_is_never_sat_on_assumed_equations(tmp_path, capsys):
    data = "(declare-datatype N ((z) (s (p N))))"
    loops = "(define-fun-rec f ((n N)) N (match n ((z z) ((s m) (s (f n))))))"
    for script, answer in [
        ("(prove (forall ((n N)) (distinct (s n) z)))", "unsat"),
        ("(prove (forall ((n N)) (= n z)))", "sat"),
        (f"{loops} (prove (= (f z) (s z)))", "unknown"),
    ]:
        path = problem(tmp_path, data + script, "problem.smt2")
        assert main(["solve", str(path), "--smt", "--timeout", "0.3"]) == 0
        assert capsys.readouterr().out == f"{answer}\n"


def test_a_statement_file_of_an_algebra_is_solved(tmp_path, capsys):
    lines = (
        "[('a : G) -> (= (inv (inv 'a)) 'a)]\n[('a : G) -> ('b : G) -> (= (op 'a 'b) (op 'b 'a))]"
    )
    path, output = problem(tmp_path, lines, "laws.txt"), tmp_path / "out.p"
    assert (
        main(["solve", "--theory", "groups-general", str(path), "--json", "--output", str(output)])
        == 0
    )
    assert [row["status"] for row in rows(capsys)] == ["proved", "refuted"]
    assert main(["check", str(output)]) == 0


def test_mistakes_are_named(tmp_path):
    with pytest.raises(InputError, match="has no goal"):
        solve(problem(tmp_path, LISTS))
    with pytest.raises(InputError, match="positive number"):
        solve(EXAMPLES / "flatten.smt2", timeout=0)


def test_discover_finds_the_textbook_s_laws_of_lists(tmp_path):
    laws, _ = discover(Theory.load(problem(tmp_path, LISTS)), timeout=1000, seed=0, rounds=5)
    assert {bare(each.statement) for each in laws[:15]} >= {
        "(= (app a nil) a)",
        "(= (app (app a b) c) (app a (app b c)))",
        "(= (rev (rev a)) a)",
        "(= (rev (app a b)) (app (rev b) (rev a)))",
        "(= (len (rev a)) (len a))",
        "(= (len (app a b)) (+ (len a) (len b)))",
    }


def test_discover_names_the_laws_of_a_lattice_once_and_no_axiom(tmp_path):
    theory = Theory.load(problem(tmp_path, SETS))
    laws = [bare(each.statement) for each in discover(theory, timeout=1000, seed=0, rounds=1)[0]]
    assert set(laws[:8]) >= {"(= (cup a a) a)", "(= (cup a b) (cup b a))"}
    assert len(set(laws)) == len(laws) and "(sub a b) -> (sub b c) -> (sub a c)" not in laws


def test_a_goal_may_have_the_name_of_a_saturation_s_lemma(tmp_path):
    goals = "theorem first : (= (op 'a id) 'a) { } theorem derived_1 : (= (inv (inv 'a)) 'a) { }"
    results = solve(problem(tmp_path, Theory.load("groups-general").source + goals))
    assert [each.status for each in results] == ["proved"] * 2 and results[0].lemmas


def test_no_import_is_overwritten(tmp_path, capsys):
    library = problem(tmp_path, LISTS, "lists.p")
    path = problem(tmp_path, "import \"lists.p\". theorem goal : (= (app 'a nil) 'a) { }")
    assert main(["solve", str(path), "--output", str(library)]) == 2
    assert library.read_text() == LISTS and "problem.p imports" in capsys.readouterr().err


def test_an_easy_goal_imports_no_torch():
    script = "import sys, lemmata; lemmata.solve('flatten.smt2'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=EXAMPLES) == b"False\n"


@pytest.mark.slow
def test_ctrl_c_prints_what_is_settled(tmp_path):
    text = (
        ENDLESS
        + "agree : (= (stay (s 'n)) (stay 'n)). theorem easy : [(= (s 'n) (s z)) -> (= 'n z)] { }"
    )
    command = [sys.executable, "-m", "lemmata", "solve", problem(tmp_path, text), "--json"]
    with subprocess.Popen(
        [*command, "--timeout", "9999"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as running:
        try:
            assert "1 of 2 settled" in running.stderr.readline()
            running.send_signal(signal.SIGINT)
            running.send_signal(signal.SIGTERM)
            printed = running.communicate(timeout=120)[0]
        finally:
            running.kill()
    assert [json.loads(line)["status"] for line in printed.splitlines()] == ["timeout", "proved"]
    assert running.returncode == 130


@pytest.mark.slow
def test_the_readme_s_example_needs_two_lemmas_and_lean_accepts_them(tmp_path):
    program("lean", "Lean 4")
    finished = lemmata("solve", EXAMPLES / "flatten.smt2", "--output", tmp_path / "proof.p")
    shown = re.search(
        r"^```text\n(theorem lemma_1.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S
    )[1]
    stated = re.findall(r"^theorem .*", shown, re.M)
    assert len(stated) >= 2 and all(line in finished.stdout for line in stated)
    (tmp_path / "Proof.lean").write_text(
        lemmata("export", "--to", "lean", tmp_path / "proof.p").stdout
    )
    audit = subprocess.check_output(["lean", tmp_path / "Proof.lean"], text=True)
    assert "goal" in audit and "sorryAx" not in audit


def test_a_lemma_is_found_for_what_one_function_makes_and_another_consumes(tmp_path):
    machine = """
    data nat { z. s nat. }
    data term { one. sum term term. }
    data code { stop. push code. add code. }
    data stack { empty. top nat stack. }
    data end { failed. done stack. }
    function + : [nat -> nat -> nat] { (+ z 'b) = 'b. (+ (s 'a) 'b) = (s (+ 'a 'b)). }
    function value : [term -> nat] {
        (value one) = (s z). (value (sum 'a 'b)) = (+ (value 'a) (value 'b)). }
    function then : [code -> code -> code] { (then stop 'd) = 'd.
        (then (push 'c) 'd) = (push (then 'c 'd)). (then (add 'c) 'd) = (add (then 'c 'd)). }
    function compile : [term -> code] { (compile one) = (push stop).
        (compile (sum 'a 'b)) = (then (compile 'b) (then (compile 'a) (add stop))). }
    function run : [code -> stack -> end] {
        (run stop 't) = (done 't). (run (push 'c) 't) = (run 'c (top (s z) 't)).
        (run (add 'c) (top 'a (top 'b 't))) = (run 'c (top (+ 'a 'b) 't)).
        (run (add 'c) (top 'a empty)) = failed. (run (add 'c) empty) = failed. }
    theorem correct : (= (run (compile 'e) empty) (done (top (value 'e) empty))) { }"""
    [result] = solve(problem(tmp_path, machine))
    assert any("(run (then (compile 'a) 'b) 'c)" in each for each in result.lemmas)
