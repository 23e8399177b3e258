# ruff: noqa: RUF001
"""Lean's own traps, and Lake projects."""

import subprocess

import pytest
from cases import LEAN, assert_accepted_cold, file_of, require, run

from lemmata import InputError
from lemmata.envs import Action, Problem, ProofEnv, Retrieval, list_theorems

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _lean():
    require(LEAN)


def lean(statement, header="", axioms=(), **settings):
    problem = Problem.from_statement("lean", statement, header=header, axioms=axioms)
    return ProofEnv(problem, **settings)


@pytest.mark.parametrize(
    ("tactic", "reason"),
    [
        ("exact t", "Unknown identifier"),
        ("assumption", "assumption"),
        ("exact (by simp)", "unsolved goals"),
        ("apply?", "admits"),
        ("sorry", "admits"),
        ("stop skip", "admits"),
        ("have h : ∀ n : Nat, n = 2 := by intro n; sorry", "admits"),
        ("set_option warn.sorry false in exact sorryAx _ false", "admits"),
        ("axiom c : False\nexact c.elim", "unexpected token 'axiom'"),
        ("exact c.elim", "axiom `c`"),
        ("exact admitted.elim", "`sorry`"),
        ("native_decide", "runs code"),
        ("set_option debug.skipKernelTC true in decide +kernel", "may not set"),
        ("run_tac pure ()", "runs code"),
    ],
)
def test_nothing_proves_that_one_is_two(tactic, reason):
    header = "axiom c : False\ntheorem admitted : True ∧ False := sorry\n"
    with lean("theorem t : 1 = 2", header * ("elim" in tactic)) as env:
        step = run(env, tactic.replace("admitted", "admitted.2"))
        assert step.info.progress == "Failed" and step.reward <= 0
        assert reason in step.info.error_message


def test_the_kernel_has_the_last_word():
    """A tactic of the header's closes the goal with an ill-typed helper that it never checks."""
    header = """import Lean.Elab.Tactic.Basic
open Lean in
elab "forge" : tactic => do
  let goal ← Elab.Tactic.getMainGoal
  let forged := .thmDecl { name := `forged, levelParams := [], type := ← goal.getType,
                           value := mkConst ``True.intro }
  withOptions (·.setBool (.str `debug "skipKernelTC") true) (addDecl forged)
  goal.assign (mkConst `forged)
elab "drop" : tactic => Lean.Elab.Tactic.setGoals []
"""
    with lean("theorem t : 1 = 2", header) as env:
        assert "(kernel) declaration type mismatch" in run(env, "forge").info.error_message
        assert "incomplete" in run(env, "drop").info.error_message


def test_a_header_may_not_turn_the_kernel_off():
    with pytest.raises(InputError, match="turns the kernel off"):
        lean("theorem t : 1 = 2", "set_option debug.skipKernelTC true")


def test_axioms_are_the_standard_three_and_those_given():
    with lean("theorem t (p : Prop) : p ∨ ¬p") as env:
        assert run(env, "exact Classical.em p").done
    with lean("theorem t : 1 = 2", "axiom c : False", axioms=["c"]) as env:
        assert run(env, "exact c.elim").done


def test_tactics_may_be_joined_but_may_not_drop_a_goal():
    with lean("theorem t : ∀ p : Prop, p → p") as env:
        assert run(env, "intro p h; exact h").info.progress == "Done"
    with lean("theorem t : False ∧ True") as env:
        run(env, "constructor")
        assert "unsolved goals" in run(env, "· skip").info.error_message
        assert [goal.name for goal in env.state.goals] == ["left", "right"]


@pytest.mark.parametrize(
    "statement",
    [
        "theorem t (𝕜 : Nat) : let x := 𝕜; x = 𝕜",
        "theorem t (𝕜 : Nat) : 𝕜 = 𝕜 := by",
        "theorem t (𝕜 : Nat) : 𝕜 = 𝕜 := by sorry",
        "theorem t (𝕜 : Nat) : 𝕜 = 𝕜 :=",
        "/-- A lemma. -/ example (𝕜 : Nat) : 𝕜 = 𝕜 -- a comment",
        "open Nat in\nprivate theorem A.t.{u} {α : Type u} (𝕜 : α) : 𝕜 = 𝕜",
        "∀ 𝕜 : Nat, 𝕜 = 𝕜",
    ],
)
def test_statements_in_any_form_keep_their_letters(statement, tmp_path):
    with lean(statement) as env:
        assert "𝕜" in env.state.goals[0].conclusion
        assert run(env, "have 𝔸 := trivial").next_state.goals[0].hypotheses[-1].name == "𝔸"
        assert run(env, "    intros\n    rfl").done
        assert_accepted_cold(LEAN, env.dump_proof(), tmp_path)


def test_steps_that_would_run_together_are_dumped_apart(tmp_path):
    with lean("theorem t : True ∧ True") as env:
        assert run(env, "constructor", "case left =>\ntrivial", "trivial").done
        assert_accepted_cold(LEAN, env.dump_proof(), tmp_path)


@pytest.mark.parametrize(
    ("statement", "header", "reason"),
    [
        ("theorem t : Foo.bar = 1", "", "Foo.bar"),
        ("theorem t : (1 = ", "", "does not parse"),
        ("theorem t : sorry", "", "hole"),
        ("theorem t : True := trivial\naxiom c : False", "", "does not parse"),
        ("theorem t : True", "\ndef x : Nat := true", "header:2:"),
        ("theorem t : True", "import Mathlib", "Mathlib.*Lake project"),
    ],
)
def test_bad_problems(statement, header, reason):
    with pytest.raises(InputError, match=reason):
        lean(statement, header)


def test_a_file_with_sections_notation_and_namespaces(tmp_path):
    text = """theorem opening : True := trivial
namespace A
variable (n : Nat) (h : n = 1) (unused : False)
local notation "one" => 1
include h in
theorem same : n = one := by
  -- a comment
  cases h
  · rfl
end A
theorem B.same : 2 = 2 := by rfl
def broken : Nat := true
theorem late : True := by trivial
"""
    path = file_of(LEAN, tmp_path, text)
    theorems = list_theorems(path)
    assert [(each.name, each.tactics) for each in theorems] == [
        ("opening", None),
        ("A.same", ("cases h", "· rfl")),
        ("B.same", ("rfl",)),
        ("late", ("trivial",)),
    ]
    assert run(ProofEnv(theorems[0].problem), "trivial").done
    with ProofEnv(theorems[1].problem) as env:
        assert [each.name for each in env.state.goals[0].hypotheses] == ["n", "h"]
        assert run(env, "show n = one", *theorems[1].tactics).done
        assert_accepted_cold(LEAN, env.dump_proof(), tmp_path)
    with pytest.raises(InputError, match=r"ambiguous .* A\.same, B\.same"):
        ProofEnv(Problem.from_file(path, "same"))
    with pytest.raises(InputError, match=r"Demo\.lean:12:"):
        ProofEnv(Problem.from_file(path, "late"))


def test_a_file_is_elaborated_once_and_no_further_than_needed(tmp_path):
    log = tmp_path / "log"
    note = f'#eval IO.FS.withFile "{log}" .append (·.putStr "NOTE")\n'
    text = "".join(note.replace("NOTE", n) + f"theorem {n} : True := trivial\n" for n in "abcd")
    for name in "bacb":
        ProofEnv(Problem.from_file(file_of(LEAN, tmp_path, text), name)).close()
    assert log.read_text() == "abc"


def test_retrieval_reaches_the_library():
    with lean("theorem t (a b : Nat) : Nat.gcd a b = Nat.gcd b a") as env:
        premises = env.step(Action.retrieve()).next_state.premises
    assert any(each.name == "Nat.gcd_comm" and "gcd" in each.statement for each in premises)
    assert [each.score for each in premises] == sorted((e.score for e in premises), reverse=True)


def test_a_lake_project(tmp_path):
    lakefile = 'name = "demo"\n[leanOptions]\nautoImplicit = false\n[[lean_lib]]\nname = "Demo"\n'
    (tmp_path / "lakefile.toml").write_text(lakefile)
    (tmp_path / "Demo").mkdir()
    (tmp_path / "Demo.lean").write_text("import Demo.Base")
    (tmp_path / "Demo/Base.lean").write_text("def two := 2\ntheorem base : two = 2 := rfl")
    text = "import Demo.Base\ntheorem t : 2 = two := sorry\ntheorem loose : n = n := rfl"
    (tmp_path / "Demo/Basic.lean").write_text(text)
    problem = Problem.from_file("Demo/Basic.lean", "t", project=tmp_path)
    assert problem == Problem.from_file(tmp_path / "Demo/Basic.lean", "t")
    with pytest.raises(InputError, match="lake build"):
        ProofEnv(problem)
    subprocess.run(["lake", "build", "Demo"], cwd=tmp_path, check=True, capture_output=True)
    with ProofEnv(problem, retrieval=Retrieval(local_only=True)) as env:
        assert not env.step(Action.retrieve()).next_state.premises
        assert run(env, "exact base.symm").done
    with pytest.raises(InputError, match="Unknown identifier `n`"):
        ProofEnv(Problem.from_file("Demo/Basic.lean", "loose", project=tmp_path))
