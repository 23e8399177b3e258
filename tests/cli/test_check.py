import pytest

from lemmata import prove
from lemmata.cli.main import main
from lemmata.logic.theory import SHIPPED
from lemmata.prover import diagnosis
from lemmata.prover.diagnosis import diagnose

NAT = (SHIPPED / "nat-add.p").read_text()
LOGIC = (SHIPPED / "propositional-logic.p").read_text()
GROUPS = (SHIPPED / "groups.p").read_text()
NOT_ZERO = "false : prop. z_ne_s : [('a : nat) -> (= (s 'a) z) -> false]."
NAT_DESCRIBED = """\
sorts: nat
functions:
  z : nat
  s : [nat -> nat]
  + : [nat -> nat -> nat]
rules:
  +_z: equation; rewrites (simpler on the right)
  +_s: equation; rewrites (simpler on the right)
  nat_ind: induction; backwards
tester: finite models, so false conjectures can be refuted
0 of 0 proofs hold
"""


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(source, *arguments):
        (tmp_path / "own.p").write_text(source)
        status = main(["check", str(tmp_path / "own.p"), *arguments])
        return status, *capsys.readouterr()

    return run


def test_a_theory_is_described(check):
    assert check(NAT) == (0, NAT_DESCRIBED, "")


def test_a_file_with_proofs_or_errors_gets_only_its_verdicts(check):
    proof = "theorem same : [('A : prop) -> 'A -> 'A] { intro A : prop. intro h : A. }"
    assert check(f"{NAT} oops : (= 'a z). {proof}") == (0, "same: ok\n1 of 1 proofs hold\n", "")
    status, printed, _ = check(f"{NAT} bad : nut.")
    assert status == 1 and "sorts" not in printed


def test_an_ignored_annotation_is_a_warning(check):
    status, printed, warned = check(f"{NAT}#forward gone.")
    assert (status, printed) == (0, NAT_DESCRIBED)
    assert warned.startswith("warning: ") and "this annotation is ignored" in warned


def test_a_rule_whose_moves_are_cut_is_named(check):
    _, printed, _ = check(
        f"{NAT} f : [nat -> nat -> nat -> nat]. fa : (= (f 'a 'b 'c) 'a). all : (= 'a z)."
    )
    assert "limits:\n  one side of `fa` leaves 2 parameters open" in printed


@pytest.mark.parametrize(
    ("source", "sort"),
    [
        (f"{NAT} oops : (= (+ 'a z) 'b).", "nat"),
        (f"{NAT} {NOT_ZERO} oops : (= (s z) z).", "nat"),
        (f"{NAT} oops : (= (s 'a) 'a).", "nat"),
        (f"{GROUPS} oops : (= (op 'x 'y) 'x).", "G"),
        (f"{NAT} t : type. f : [t -> t -> t]. l : (= (f 'a 'b) 'a). oops : (= (f 'a 'b) 'b).", "t"),
    ],
    ids=["open-side", "one-is-zero", "no-successor", "groups", "no-constant"],
)
def test_a_collapsed_sort_is_a_warning_that_names_the_axioms(check, source, sort):
    status, printed, warned = check(source)
    assert status == 0 and "tester: none" in printed
    [warning] = warned.splitlines()
    assert warning.startswith(f"warning: the sort `{sort}` has collapsed to one element: ")
    assert "`oops`" in warning and "z_ne_s" not in warning


@pytest.mark.parametrize(
    "source",
    [
        f"{LOGIC} p : prop. yes : p. oops : (not p).",
        f"{NAT} {NOT_ZERO} absurd : [false -> ('A : prop) -> 'A]. oops : (= (s z) z).",
    ],
    ids=["logic", "arithmetic"],
)
def test_a_contradiction_is_the_only_warning(check, source):
    [warning] = check(source)[2].splitlines()
    assert warning.startswith("warning: the axioms contradict each other") and "`oops`" in warning


def test_a_theory_with_a_model_costs_no_search(any_theory, monkeypatch):
    if any_theory.engine.tester() in ("finite_models", "evaluation"):
        monkeypatch.delattr(diagnosis, "search")
    assert diagnose(any_theory) == []


def test_a_sort_of_one_element_by_an_axiom_does_not_taint_the_others(theory_from):
    [finding] = diagnose(theory_from(f"{NAT} unit : type. it : unit. only : (= 'u it)."))
    assert (finding.sort, finding.axioms, finding.cited) == ("unit", ("only",), ())


def test_proved_theorems_lead_further_and_give_up_their_axioms(theory_from, monkeypatch):
    theory = theory_from(f"{NAT} oops : (= (s z) z).")
    proof = prove(theory, "[('a : nat) -> (= 'a z)]", refute=False).found
    monkeypatch.setattr(diagnosis._BRIEF, "expansions", 6)
    monkeypatch.setattr(diagnosis._BRIEF, "big_steps", False)
    assert diagnose(theory) == []
    [finding] = diagnose(theory, [proof])
    assert {"oops", "nat_ind"} <= set(finding.axioms)
    assert finding.cited == (("theorem$0", proof.statement),)
    [finding] = diagnose(theory.with_lemmas([(0, "lemma_1", proof.statement)]))
    assert (finding.axioms, finding.cited) == ((), (("lemma_1", proof.statement),))
