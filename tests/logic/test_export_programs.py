import re
from pathlib import Path

import pytest
from conftest import lemmata
from provers import PROVERS, STANDARD_AXIOMS, audit, compile_with, exported, exported_program
from random_programs import Program

pytestmark = [pytest.mark.slow]
each_prover = pytest.mark.parametrize("prover", PROVERS)
PROGRAMS = Path(__file__).with_name("programs.p").read_text()
EQUALITY = "= : [('t : type) -> 't -> 't -> prop]."
NUMBERS = "data bool { false. true. } data nat { Z. S (pred : nat). }\n"


@each_prover
def test_every_rule_is_proved_from_definitions(prover, tmp_path):
    text = exported_program(prover, PROGRAMS, tmp_path)
    audits, axioms = audit(prover, text, tmp_path)
    declarations = exported(prover, PROGRAMS)[0]
    assert audits == sum(
        it.role == "proved" and not it.name.startswith("int_") for it in declarations
    )
    assert axioms <= STANDARD_AXIOMS[prover]
    proved = set(re.findall(r"^[tT]heorem (\w+)", text, re.M))
    assert {each.name for each in declarations if each.is_proof} - proved == {"light", "spin_1"}
    assert not re.search(r"\b(axiom|Axiom|Parameter|sorry|Admitted)\b", text)


@each_prover
def test_random_functions_with_missing_cases(prover, tmp_path):
    program = Program(seed=7, count=2)
    while len(program.functions) < 10:
        program.add_functions(program.random.randint(1, 2), missing=0.2)
    text = exported_program(prover, program.source, tmp_path)
    assert "'missing" in text and "'spine" in text
    audit(prover, text, tmp_path)


@each_prover
def test_a_proof_by_evaluation_grows_only_as_its_steps_do(prover, tmp_path):
    def text(count):
        half, whole = ("(S " * n + "Z" + ")" * n for n in (count, 2 * count))
        source = """function double : [nat -> nat] {
            (double Z) = Z. (double (S 'n)) = (S (S (double 'n))). }"""
        source += f"theorem t : (= (double {half}) {whole}) {{ simplify. }}"
        return exported_program(prover, NUMBERS + source, tmp_path)

    assert len(text(200)) < 5 * len(text(50))
    assert audit(prover, text(50), tmp_path) == (1, set())


def test_a_theorem_names_what_it_is_given_and_nothing_else(tmp_path):
    text = exported_program("lean", PROGRAMS, tmp_path)
    assert "theorem given [Given'item] [Given'some] [Given'weight] [Given'light] :" in text
    assert "theorem unknown_head [Given'head'missing] :" in text
    assert "theorem sorted_nil :" in text


@each_prover
def test_a_rule_that_the_definition_does_not_bear_out_is_refused(prover, tmp_path):
    half = "function half : [nat -> nat] { (half Z) = Z. (half (S (S 'n))) = (S (half 'n)). }"
    text = exported_program(prover, NUMBERS + half, tmp_path)
    wrong = text.replace("half_1 : half Z", "half_1 : half (S Z)")
    wrong = wrong.replace("half'missing] : half Z", "half'missing] : half (S Z)")
    assert wrong != text and compile_with(prover, wrong, tmp_path).returncode != 0


@each_prover
@pytest.mark.parametrize("opening", ["data nat { Z. S nat. }", f"{EQUALITY} nat : type. Z : nat."])
def test_an_open_goal_is_left_to_the_reader(prover, opening, tmp_path):
    source = f"{opening} c : nat. small : (= c Z). theorem end : [(n : nat) -> (= n c)] {{ }}"
    text = exported_program(prover, source, tmp_path)
    assert re.search(r"[tT]heorem end_1.*, a = c( :=\s+sorry|\.\sProof\. Admitted)", text)
    assert compile_with(prover, text, tmp_path).returncode == 0


def test_the_command_takes_a_problem(tmp_path):
    (tmp_path / "half.smt2").write_text("""
        (declare-datatype Nat ((zero) (succ (pred Nat))))
        (define-fun-rec half ((n Nat)) Nat
          (match n ((zero zero) ((succ m) (match m ((zero zero) ((succ k) (succ (half k)))))))))
        (assert (not (forall ((n Nat)) (= (half (pred n)) n))))
        (check-sat)""")
    text = lemmata("export", "--to", "lean", tmp_path / "half.smt2").stdout
    assert "[Given'pred'missing] : ∀ (a : Nat), half (pred a) = a :=\n  sorry" in text
    assert compile_with("lean", text, tmp_path).returncode == 0


@each_prover
def test_names_that_the_export_itself_uses(prover, tmp_path):
    own = "Nat Int Prod And Classical Logic Datatypes Cases Sizes Integers rec mk casesOn below O I"
    own += " tt pair conj nat list le lt plus eq_def split grind simp rw intros lia structural h a"
    source = "data bool { false. true. } data n { Z. S n. } integers.\n"
    source += "".join(f"data {name} {{ new_{name}. }}\n" for name in own.split()[:10])
    source += f"data names {{ {' '.join(f'{name}.' for name in own.split()[10:])} }}\n"
    source += """function end : [n -> n -> n] { (end Z 'y) = 'y.
        (end (S 'x) Z) = (end 'x (S Z)). (end (S 'x) (S 'y)) = (end 'x (end (S 'x) 'y)). }"""
    audit(prover, exported_program(prover, source, tmp_path), tmp_path)
