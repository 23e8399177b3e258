"""The same small problems in each prover's words, and ways to look at what happened."""

import re
import subprocess
from typing import NamedTuple

import psutil
import pytest
from conftest import program

from lemmata._peano import check_file
from lemmata.envs import Action, Problem

PEANO_THEORY = """\
= : [('t : type) -> 't -> 't -> prop].
nat : type. z : nat. s : [nat -> nat].
and : [prop -> prop -> prop].
and_i : [('A : prop) -> ('B : prop) -> 'A -> 'B -> (and 'A 'B)].
"""


class Case(NamedTuple):
    prover: str
    suffix: str
    # From p and q follows their conjunction, in these steps. The third leaves two goals.
    statement: str
    proof: list[str]
    idle: str
    wrong: str
    malformed: str
    commands: list[str]
    endless: str | None
    # It defines `double`, and proves `first`, `second` and `third`, which all say the same.
    file: str
    citation: str


PEANO = Case(
    "peano",
    ".p",
    "[('p : prop) -> ('q : prop) -> 'p -> 'q -> (and 'q (and 'p 'q))]",
    [
        "intro p : prop. intro q : prop. intro hp : p.",
        "intro hq : q",
        "have (and p q) { }",
        "apply and_i",
        "apply and_i.",
    ],
    "halt.",
    "show (= z (s z)) by eq_refl.",
    "show ((( by",
    ["c : (= z (s z)).", "assume (= z (s z)).", "theorem u : (= z z) { }", "} verify v {"],
    None,
    PEANO_THEORY
    + "twice : [nat -> nat] = (lambda ('n : nat) (s (s 'n))).\ndouble : nat = (twice z).\n"
    + "".join(
        f"theorem {name} : [('n : nat) -> (= (twice 'n) (s (s 'n)))] {{ intro n : nat. }}\n"
        for name in ("first", "second", "third")
    ),
    "apply {}.",
)
LEAN = Case(
    "lean",
    ".lean",
    "theorem t (p q : Prop) : p → q → p ∧ q",
    ["intro hp", "intro hq", "constructor", "exact hp", "exact hq"],
    "skip",
    "exact Nat.zero",
    "exact (((",
    ["axiom c : False", "#eval 1", "skip\ntheorem u : True := trivial", "#exit"],
    "repeat skip",
    "def double (n : Nat) := n + n\n"
    + "".join(
        f"theorem {name} (n : Nat) : double n = n + n := by\n  unfold double\n  rfl\n"
        for name in ("first", "second", "third")
    ),
    "apply {}",
)
COQ = Case(
    "coq",
    ".v",
    "Theorem t (p q : Prop) : p -> q -> p /\\ q.",
    ["intro hp.", "intro hq", "split.", "exact hp.", "exact hq."],
    "idtac.",
    "exact 0.",
    "exact (((.",
    ["Axiom c : False.", "Admitted.", "Hint Resolve I.", "idtac. Reset Initial.", "Quit."],
    "do 1000000 (do 1000000 idtac).",
    "Definition double n := n + n.\n"
    + "".join(
        f"Lemma {name} n : double n = n + n.\nProof. unfold double. reflexivity. Qed.\n"
        for name in ("first", "second", "third")
    ),
    "apply {}.",
)
CASES = [PEANO, LEAN, COQ]


def require(case):
    if case.prover != "peano":
        program(*{"lean": ("lean", "Lean 4"), "coq": ("coqc", "Coq")}[case.prover])
    return case


def parameters(cases):
    marks = {case.prover: [pytest.mark.slow] * (case is not PEANO) for case in cases}
    return [pytest.param(case, id=case.prover, marks=marks[case.prover]) for case in cases]


def problem_of(case, folder):
    if case is not PEANO:
        return Problem.from_statement(case.prover, case.statement)
    (folder / "theory.p").write_text(PEANO_THEORY)
    return Problem.from_statement("peano", case.statement, theory=folder / "theory.p")


def file_of(case, folder, text=None):
    path = folder / f"Demo{case.suffix}"
    path.write_text(case.file if text is None else text)
    return path


def run(env, *tactics):
    return env.step(Action.run_tactic(*tactics))


def assert_accepted_cold(case, text, folder, *options):
    path = folder / f"Cold{case.suffix}"
    path.write_text(text)
    if case is PEANO:
        verdicts, errors = check_file(path)
        assert verdicts and not errors and not any(error for _, error in verdicts), text
        return
    command = ["lean" if case is LEAN else "coqc", *options, path.name]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, text + finished.stdout + finished.stderr
    assert not re.search("sorry|Admitted", text + finished.stdout)


def coqc_accepts(text, path, *options):
    path.write_text(text)
    command = ["coqc", "-noglob", *options, path.name]
    return subprocess.run(command, cwd=path.parent, capture_output=True).returncode == 0


def provers_under(pid=None):
    def is_prover(process):
        try:
            is_named = process.name().startswith(("lean-server", "coqidetop"))
            return is_named and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    return set(filter(is_prover, psutil.Process(pid).children(recursive=True)))
