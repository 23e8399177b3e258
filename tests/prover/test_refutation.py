import itertools
import json
import random
import re
from pathlib import Path

import pytest
from conftest import TINY_RUN, UNIFORM_RUN, lemmata
from evaluator import MODELS, evaluate, is_true, parse

from lemmata import Run, Theory, prove
from lemmata._peano import EngineError, InputError
from lemmata.cli.main import main
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import shipped_theories
from lemmata.loop.consistency import require_consistency
from lemmata.posing.sampling import new_conjectures
from lemmata.prover import refutation
from lemmata.prover.results import Proof, proofs_of
from lemmata.prover.search import refutations, search
from lemmata.prover.settings import SearchSettings

EQUALITY = "= : [('t : type) -> 't -> 't -> prop].\n"
COMMUTES = "[('a : G) -> ('b : G) -> (= (op 'a 'b) (op 'b 'a))]"


@pytest.mark.parametrize("name", shipped_theories())
def test_no_statement_of_the_sets_and_no_theorem_is_refuted(name):
    theory = Theory.load(name)
    texts = [each.text for path in theory.statement_sets for each in read_statements(path, theory)]
    samples = list(new_conjectures(theory, None, 200, seed=4))
    # Small steps prove more on their way, and big ones cost more.
    results = search(theory, samples, SearchSettings(expansions=60, big_steps=False), None)
    results += search(theory, samples, SearchSettings(expansions=5), None)
    texts += [proof.statement for result in results for proof in proofs_of(result)]
    assert len(texts) > 50 and not any(refutations(theory, texts))


@pytest.mark.parametrize("name", MODELS)
def test_most_false_conjectures_are_refuted(name):
    theory = Theory.load(name)
    samples = new_conjectures(theory, None, 150, seed=4, max_tokens=14)
    false = [each for each in samples if not is_true(name, each)]
    assert sum(map(bool, refutations(theory, false))) > 0.85 * len(false) > 20


def meaning_of(counterexample):
    """The model as a person would read it off the text."""
    meaning, tables = {"=": lambda a, b: a == b, "prop": [False, True]}, {}
    for line in counterexample.partition("premises:\n")[2].splitlines():
        for left, right in (entry.split(" = ") for entry in line.strip().split("  ")):
            if left.startswith("("):
                symbol, *arguments = left.strip("()").split()
                tables.setdefault(symbol, {})[tuple(arguments)] = right
            else:
                meaning[left] = re.findall(r"\d+", right) if right.startswith("{") else right
    return meaning | {name: lambda *key, table=table: table[key] for name, table in tables.items()}


@pytest.mark.parametrize("name", ["nat-mul", "groups-general", "lists"])
def test_a_counterexample_is_a_model_of_the_equations_in_which_the_statement_fails(name):
    theory = Theory.load(name)
    axioms = re.findall(r"^\S+ : (.*\(= .*)\.$", theory.source, re.M)
    refuted = list(
        filter(None, refutations(theory, list(new_conjectures(theory, None, 60, seed=1))))
    )
    assert len(axioms) >= 3 and len(refuted) > 20
    for result in refuted:
        meaning = meaning_of(result.counterexample)
        assert all(evaluate(parse(axiom), meaning) for axiom in axioms)
        assert not evaluate(parse(result.statement), meaning)


def test_a_group_that_does_not_commute_is_found():
    result = prove(Theory.load("groups-general"), COMMUTES)
    assert (result.status, result.expansions) == ("refuted", 0)
    assert "G = {0, 1, 2, 3, 4, 5}" in result.counterexample
    assert prove(Theory.load("groups-general"), COMMUTES, refute=False).status == "unknown"


def test_induction_is_checked_on_all_subsets():
    zero_add = "[('a : nat) -> (= (+ z 'a) 'a)]"
    assert prove(Theory.load("nat-add"), zero_add, nodes=1).status != "refuted"
    assert prove(Theory.load("nat-add", ["rewrite", "+_z", "+_s"]), zero_add).status == "refuted"


def test_a_theory_with_no_finite_model_refutes_nothing(theory_from):
    source = "n : type. z : n. s : [n -> n]. false : prop. no : [false -> ('p : prop) -> 'p]."
    source += "inj : [(= (s 'a) (s 'b)) -> (= 'a 'b)]. new : [(= (s 'a) z) -> false]."
    theory = theory_from(EQUALITY + source)
    assert not theory.engine.has_tester()
    assert prove(theory, "(= (s z) z)", nodes=50).status == "unknown"


def test_a_proof_of_a_refuted_statement_stops_a_run():
    with pytest.raises(EngineError, match="cannot be trusted"):
        require_consistency(Theory.load("nat-add"), [Proof("(= z (s z))", [], [], 0, [])], 1)


@pytest.mark.slow
@pytest.mark.parametrize("axiom", ["(= (+ 'a z) 'b)", "(= (s z) z)"])
def test_a_run_warns_once_of_a_sort_that_has_collapsed(tmp_path, capsys, axiom):
    (tmp_path / "own.p").write_text(f"{Theory.load('nat-add').source}\noops : {axiom}.")
    list(Run(*UNIFORM_RUN, f"theory.path={tmp_path}/own.p", directory=tmp_path / "run"))
    [warning] = [line for line in capsys.readouterr().err.splitlines() if "warning" in line]
    assert "`nat` has collapsed" in warning and "`oops`" in warning and "`+_s`" not in warning


@pytest.mark.slow
def test_contradictory_axioms_stop_a_run(tmp_path):
    (tmp_path / "own.p").write_text("p : prop. yes : p. no : [p -> ('a : prop) -> 'a].")
    run = [*TINY_RUN, "agent=mcts", "theory.path=own.p"]
    stopped = lemmata("bootstrap", *run, cwd=tmp_path)
    assert stopped.returncode == 2 and "prove every proposition" in stopped.stderr


@pytest.mark.slow
def test_the_command():
    command = ["prove", "--theory", "groups-general", COMMUTES]
    assert "refuted\n    (= (op a b) (op b a)) is false for a = " in lemmata(*command).stdout
    assert json.loads(lemmata(*command, "--json", "--no-refute").stdout)["status"] == "unknown"


LISTS = """data bool { false. true. } integers. data list { nil. cons int list. }
function app : [list -> list -> list] {
  (app nil 'm) = 'm. (app (cons 'x 'l) 'm) = (cons 'x (app 'l 'm)).
}
function rev : [list -> list] {
  (rev nil) = nil. (rev (cons 'x 'l)) = (app (rev 'l) (cons 'x nil)).
}
function len : [list -> int] { (len nil) = 0. (len (cons 'x 'l)) = (+ 1 (len 'l)). }
function below : [int -> list -> list] {
  (below 'n nil) = nil.
  (below 'n (cons 'x 'l)) = (cons 'x (below 'n 'l)) if (<= 'n 'x) = false.
  (below 'n (cons 'x 'l)) = (below 'n 'l) if (<= 'n 'x) = true.
}"""
# Each function's result, its arguments and what Python makes of it.
FUNCTIONS = {
    "app": ("list", ["list", "list"], lambda one, other: one + other),
    "rev": ("list", ["list"], lambda items: items[::-1]),
    "cons": ("list", ["int", "list"], lambda item, items: [item, *items]),
    "below": ("list", ["int", "list"], lambda bound, items: [x for x in items if x < bound]),
    "len": ("int", ["list"], len),
    "+": ("int", ["int", "int"], lambda one, other: one + other),
}


def random_term(rng, sort, depth):
    """Its text, and its value as a function of the variables'."""
    if depth == 0 or rng.random() < 0.3:
        name = rng.choice("lm") if sort == "list" else "n"
        return f"'{name}", lambda values: values[name]
    name = rng.choice([name for name, (result, *_) in FUNCTIONS.items() if result == sort])
    texts, parts = zip(
        *(random_term(rng, each, depth - 1) for each in FUNCTIONS[name][1]), strict=True
    )
    return f"({name} {' '.join(texts)})", lambda values: FUNCTIONS[name][2](
        *(part(values) for part in parts)
    )


def test_evaluation_agrees_with_python_on_random_statements(theory_from):
    rng, statements, checks = random.Random(0), [], []
    for _ in range(300):
        texts, sides = zip(*(random_term(rng, "list", 2) for _ in range(4)), strict=True)
        binders = "('l : list) -> ('m : list) -> ('n : int)"
        statements.append("[{} -> (= {} {}) -> (= {} {})]".format(binders, *texts))
        checks.append(lambda at, s=sides: s[0](at) != s[1](at) or s[2](at) == s[3](at))
    lists = [list(items) for size in range(3) for items in itertools.product([0, 1], repeat=size)]
    cases = [
        dict(zip("lmn", each, strict=True)) for each in itertools.product(lists, lists, [0, 1])
    ]
    results = refutations(theory_from(LISTS), statements)
    assert 50 < sum(map(bool, results)) < 250
    for statement, holds, result in zip(statements, checks, results, strict=True):
        if result is None:
            assert all(map(holds, cases)), statement
        else:
            given = re.findall(r"\b([lmn]) = (\[.*?\]|-?\d+)", result.counterexample)
            assert not holds(cases[0] | {name: json.loads(text) for name, text in given}), statement


# It takes a list of twenty, which the first try does not reach.
LONG = "(= (<= (bit0 (bit0 (bit1 (bit0 1)))) (len (below 0 'l))) false)"


@pytest.mark.parametrize("limits", [{"nodes": 1}, {"nodes": 2**31, "timeout": 600}])
def test_a_search_that_fails_or_is_slow_gives_way_to_a_hunt(theory_from, monkeypatch, limits):
    theory = theory_from(LISTS)
    monkeypatch.setattr(refutation, "_HEAD_START", 1e-9)
    assert refutations(theory, [LONG]) == [None]
    assert prove(theory, LONG, **limits).counterexample.endswith(f"l = {[-1] * 20}")
    assert prove(theory, LONG, nodes=1, refute=False).status == "unknown"


def test_a_proof_against_a_counterexample_blames_the_assumed_functions(theory_from):
    theory = theory_from("data n { z. s n. } assumed function f : n { f = (s f). }")
    with pytest.raises(InputError, match="have no solution"):
        require_consistency(theory, [Proof("(= z (s z))", [], [], 0, [])], 1)


def test_the_manual_shows_what_prove_answers(tmp_path, capsys):
    page = (Path(__file__).parents[2] / "docs" / "refutation.md").read_text()
    source, answer = re.findall(r"```\n(.*?)```", page, re.DOTALL)
    (tmp_path / "lists.p").write_text(source)
    assert main(["prove", str(tmp_path / "lists.p")]) == 0 and capsys.readouterr().out == answer


def test_prove_says_once_that_it_can_refute_nothing(tmp_path, capsys):
    goals = "theorem a : (= (rev 'l) 'l) { } theorem b : (= (len 'l) 0) { }"
    (tmp_path / "own.p").write_text(f"{LISTS} law : (= (rev (rev 'l)) 'l). {goals}")
    main(["prove", str(tmp_path / "own.p"), "--nodes", "1"])
    printed, noted = capsys.readouterr()
    assert "refuted" not in printed and noted.count("premises that it cannot verify") == 1
