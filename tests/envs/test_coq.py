# ruff: noqa: RUF001
"""Coq's own traps, and projects."""

import subprocess

import pytest
from cases import COQ, assert_accepted_cold, file_of, require, run

from lemmata import InputError
from lemmata.envs import Action, Hypothesis, Problem, ProofEnv, Retrieval, list_theorems


@pytest.fixture(autouse=True)
def _coq():
    require(COQ)


def coq(statement, header="", axioms=(), **settings):
    problem = Problem.from_statement("coq", statement, header=header, axioms=axioms)
    return ProofEnv(problem, **settings)


@pytest.mark.parametrize(
    ("tactic", "reason"),
    [
        ("exact t.", "t was not found"),
        ("admit.", "gives up"),
        ("intro. assert False by admit.", "gives up"),
        ("fix f 1. exact f.", "ill-formed"),
        ("exact_no_check I.", "expected to have type"),
        ("Admitted.", "is a command"),
        ("Axiom d : False. destruct d.", "is a command"),
        ("Abort. Theorem t : True. exact I.", "is a command"),
        ("Time Admitted.", "Time"),
        ("#[local] Axiom d : False.", "Syntax error"),
        ("all: Admitted.", "Admitted was not found"),
        ("idtac). Admitted. (idtac", "closes nothing"),
        ("destruct c.", "axiom `c`"),
        ("destruct admitted.", "axiom `admitted`"),
        ("destruct (loop 0).", "axiom `loop`"),
        ("idtac. fail.", "Tactic failure"),
        ("idtac (* never closed", "closed"),
    ],
)
def test_nothing_proves_that_one_is_two(tactic, reason):
    header = """Axiom c : False. Lemma admitted : False. Admitted.
    #[bypass_check(guard)] Fixpoint loop (n : nat) : False := loop n."""
    with coq("Theorem t : nat -> 1 = 2.", header) as env:
        first, step = env.state, run(env, tactic)
        assert step.info.progress == "Failed" and step.next_state == first
        assert reason in step.info.error_message


def test_an_axiom_can_be_allowed():
    header, statement = "Require Import Classical_Prop.", "forall p, p \\/ ~p"
    assert not run(coq(statement, header), "exact classic").done
    assert run(coq(statement, header, ["Coq.Logic.Classical_Prop.classic"]), "exact classic").done


def test_hidden_goals_are_goals(tmp_path):
    with coq(
        "Lemma t : True /\\ exists n : nat, True", 'Ltac Go := idtac "a. (b"; exact I.'
    ) as env:
        state = run(env, "split. - (* a. *) Go.").next_state
        assert [goal.focused for goal in state.goals] == [False]
        state = run(env, "- eexists. shelve. 1: { Go. }").next_state
        assert [(goal.conclusion, goal.focused) for goal in state.goals] == [("nat", False)]
        assert run(env, "Unshelve. { exact 0").info.progress == "Done"
        assert_accepted_cold(COQ, env.dump_proof(), tmp_path)


def test_hypotheses_are_taken_apart():
    with coq("Theorem t (𝕜 b : nat) : 𝕜 < b") as env:
        goal = run(env, "pose (f := fun x : nat => x + 𝕜)").next_state.goals[0]
    assert goal.conclusion == "𝕜 < b"
    assert goal.hypotheses == (
        Hypothesis("𝕜", "nat"),
        Hypothesis("b", "nat"),
        Hypothesis("f", "nat -> nat", "fun x : nat => x + 𝕜"),
    )


def test_a_file_with_sections_and_modules(tmp_path):
    text = """Theorem opening : True. Proof I.
Module Type S. Parameter n : nat. Axiom same : n = n. End S.
Module M <: S.
  Section X.
    Variables (k : nat) (h : k = 1).
    (* Lemma commented : False. *)
    Lemma inner : 1 = k. Proof with auto. symmetry... Defined.
  End X.
  Definition n := 0.
  Lemma same : n = n. reflexivity. Qed.
End M.
Module N := M.
Example defined := 3.
Check broken.
Fact late : True. Admitted.
"""
    path = file_of(COQ, tmp_path, text)
    theorems = list_theorems(path)
    assert [(each.name, each.tactics) for each in theorems] == [
        ("opening", None),
        ("M.inner", ("symmetry...",)),
        ("M.same", ("reflexivity.",)),
        ("late", None),
    ]
    assert run(ProofEnv(theorems[0].problem), "exact I").done
    with ProofEnv(Problem.from_file(path, "inner")) as env:
        assert run(env, *theorems[1].tactics).done
        assert_accepted_cold(COQ, env.dump_proof(), tmp_path)
    with pytest.raises(InputError, match=r"Demo\.v:14: .*broken"):
        ProofEnv(theorems[-1].problem)


def test_a_file_runs_once_in_whatever_order_it_is_opened(tmp_path):
    lemma = 'Redirect "{0}/{1}" Check 0.\nLemma {1} : True. Proof. auto. Qed.\n'
    path = file_of(COQ, tmp_path, "".join(lemma.format(tmp_path, name) for name in "abcde"))
    ran = []
    for name in "cadbd":
        with ProofEnv(Problem.from_file(path, name)) as env:
            assert not run(env, f"exact {name}").done and run(env, "exact I").done
        for trace in sorted(tmp_path.glob("*.out")):
            ran.append(trace.stem)
            trace.unlink()
    assert ran == list("abcd")


@pytest.mark.slow
def test_retrieval_reaches_the_library():
    with coq("forall n, n + 0 = n", retrieval=Retrieval(definitions=False)) as env:
        premises = env.step(Action.retrieve()).next_state.premises
    assert "plus_n_O" in [each.name for each in premises]


@pytest.mark.parametrize(
    ("statement", "header", "reason"),
    [
        ("Theorem t : nothing.", "", "statement: .*nothing"),
        ("Axiom c : False. Theorem t : False.", "", "one sentence"),
        ("True", "Definition x := 1", "header:1"),
        ("True", "Require Import Missing.", "(?s)Missing.*_CoqProject"),
    ],
)
def test_bad_problems(statement, header, reason):
    with pytest.raises(InputError, match=reason):
        coq(statement, header)


@pytest.mark.slow
def test_a_project(tmp_path):
    (tmp_path / "my theories").mkdir()
    (tmp_path / "_CoqProject").write_text('# Demo\n-Q "my theories" Demo\n-arg "-w -all"\n')
    (tmp_path / "my theories/Base.v").write_text("Lemma base : 2 = 2. auto. Qed.")
    text = "From Demo Require Import Base.\nLemma t : 2 = 2. Admitted."
    (tmp_path / "my theories/Use.v").write_text(text)
    problem, mapping = (
        Problem.from_file(tmp_path / "my theories/Use.v", "t"),
        ["my theories", "Demo"],
    )
    with pytest.raises(InputError, match="coq_makefile"):
        ProofEnv(problem)
    subprocess.run(["coqc", "-Q", *mapping, "my theories/Base.v"], cwd=tmp_path, check=True)
    with ProofEnv(problem) as env:
        assert run(env, "exact base").done
        assert_accepted_cold(COQ, env.dump_proof(), tmp_path, "-Q", *mapping)
