import json
import re

import pytest
from conftest import TINY_RUN, UNIFORM_RUN, lemmata
from evaluator import MODELS, evaluate, is_true, parse

from lemmata import Run, Theory, prove
from lemmata._peano import EngineError
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import shipped_theories
from lemmata.loop.consistency import require_consistency
from lemmata.posing.sampling import new_conjectures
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
    results = search(theory, samples, SearchSettings(expansions=60), None)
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
