# ruff: noqa: RUF001
"""Coq's own traps, in steps and statements."""

import pytest
from cases import COQ, assert_accepted_cold, require, run

from lemmata import InputError
from lemmata.envs import Action, Hypothesis, Problem, ProofEnv, Retrieval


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
        ("Time Admitted.", "is a command"),
        ("#[local] Axiom d : False.", "is a command"),
        ("idtac. Open Scope bool_scope.", "`Open Scope bool_scope` is a command"),
        ("Opaque loop.", "is a command"),
        ("Ltac go := idtac.", "is a command"),
        ("1: Check 1.", "is a command"),
        ("all: Check 1.", "is a command"),
        ("Show.", "`Show` is a command"),
        ("Unset Guard Checking. fix f 1. exact f.", "is a command"),
        ("Fail Fail Admitted.", "is a command"),
        ("Nothing 1.", "Nothing was not found"),
        ("idtac) ; (idtac", "Syntax error"),
        ("idtac.(* *) Admitted.", "Syntax error"),
        ("intro.(* *) Admitted.", "Syntax error"),
        ('idtac "never closed.', "closed"),
        ("destruct classic.", "axiom `classic`"),
        ("destruct Inner.c.", "axiom `Inner.c`"),
        ("destruct Applied.c.", "axiom `Applied.c`"),
        ("all: Admitted.", "Admitted was not found"),
        ("idtac). Admitted. (idtac", "Syntax error"),
        ("destruct c.", "axiom `c`"),
        ("destruct admitted.", "axiom `admitted`"),
        ("destruct (loop 0).", "axiom `loop`"),
        ("idtac. fail.", "Tactic failure"),
        ("idtac (* never closed", "closed"),
    ],
)
def test_nothing_proves_that_one_is_two(tactic, reason):
    header = """Axiom c classic : False. Lemma admitted : False. Admitted.
    Module Inner. Axiom c : False. End Inner. Ltac Show := idtac.
    Module Type Empty. End Empty. Module F (X : Empty). Axiom c : False. End F.
    Module Applied := F Inner.
    #[bypass_check(guard)] Fixpoint loop (n : nat) : False := loop n."""
    with coq("Theorem t : nat -> 1 = 2.", header, ["Coq.Logic.Classical_Prop.classic"]) as env:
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


def test_a_value_ends_where_its_type_begins():
    header = """Notation "[ a , b [" := (b - a) (at level 0, a at level 0, b at level 0).
    Notation "] a , b ]" := (a * b) (at level 0, a at level 0, b at level 0).
    Notation "'pick' x : t 'as' u" := (fun x : t => (u, u)) (at level 200, x name, t at level 0).
    Notation "a +. b" := (S (a + b)) (at level 50)."""
    wanted = {
        "[2, 5 [": "nat",
        "] 2, 5]": "nat",
        "exists x : nat, x = x": "Prop",
        "pick x : nat as x": "nat -> nat * nat",
        "fun x : nat => x : nat": "nat -> nat",
        "fix f (n : nat) : nat := n": "nat -> nat",
        "match 1 with | 0 => 1 | S k => k end": "nat",
        "ex_intro (fun x : nat => x = 0) 0 eq_refl": "exists x : nat, x = 0",
    }
    with coq("forall n, 0 +. n = S n", header) as env:
        steps = [f"pose (v{n} := {value})" for n, value in enumerate(wanted)]
        goal = run(env, *steps).next_state.goals[0]
    assert {" ".join(each.value.split()): each.type for each in goal.hypotheses} == wanted


def test_the_last_period_is_optional_and_never_joins_a_symbol(tmp_path):
    header = """Notation "a *. b" := (S (a * b)) (at level 40).
    Notation "a !." := (a + a) (at level 2)."""
    with coq("2 = 1 !.  /\\ 1 *. 1 = 2. Proof. Admitted.", header) as env:
        assert "Syntax error" in run(env, "simpl in *. split.").info.error_message
        assert run(env, "pose 1 !.", "simpl in * (* all *)", "auto", "all: fail").done
        assert_accepted_cold(COQ, env.dump_proof(), tmp_path)


def test_a_proof_uses_only_the_section_variables_that_it_may():
    header = 'Set Default Proof Using "Type". Section S. Hypothesis h : False.'
    with coq("1 = 2", header) as env:
        assert "not declared" in run(env, "destruct h").info.error_message
    with coq("Lemma t : 1 = 2. Proof using h.", header) as env:
        assert run(env, "destruct h").done


def test_the_syntax_of_a_plugin_does_not_outlast_its_problem():
    tactic = "intros; last exact I"
    for header, progress in [("Require Import ssreflect.", "Done"), ("", "Failed")]:
        with coq("True", header) as env:
            step = run(env, tactic)
        assert step.info.progress == progress
    assert "last was not found" in step.info.error_message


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
        ("True", "\n(* never closed", "header:2"),
        ("(* True *)", "", "only a comment"),
        ("True. Abort. Check 1.", "", "one sentence"),
        ("True", "Require Import Missing.", "(?s)Missing.*_CoqProject"),
    ],
)
def test_bad_problems(statement, header, reason):
    with pytest.raises(InputError, match=reason):
        coq(statement, header)
