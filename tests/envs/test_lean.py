# ruff: noqa: RUF001
"""Lean's own traps, and Lake projects."""

import json
import subprocess
import textwrap

import pytest
from cases import LEAN, assert_accepted_cold, file_of, require, run

from lemmata import InputError
from lemmata.envs import Action, Problem, ProofEnv, Retrieval, list_theorems
from lemmata.envs.lean.lake import file_setup
from lemmata.envs.lean.toolchain import toolchain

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
        ("exact t", "termination"),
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
        ("theorem t : id\nTrue", "", "does not parse"),
        ("def t : Nat", "", "no `theorem`"),
        ("theorem t : sorry", "", "hole"),
        ("theorem t : True := trivial\naxiom c : False", "", "does not parse"),
        ("theorem t : True", "\ndef x : Nat := true", "header:2:"),
        ("theorem t : True", "import Mathlib", "Mathlib.*Lake project"),
    ],
)
def test_bad_problems(statement, header, reason):
    with pytest.raises(InputError, match=reason):
        lean(statement, header)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("oops\ntheorem t : True := trivial", "1:0"),
        ("theorem t : True\xa0∧ False := sorry", "1:16"),
        ("theorem t : True := by\n  exact (", None),
        ("theorem t : True\n#check 1", None),
    ],
)
def test_only_a_theorem_s_proof_may_fail_to_parse(text, place, tmp_path):
    problem = Problem.from_file(file_of(LEAN, tmp_path, text), "t")
    if place is None:
        with ProofEnv(problem) as env:
            assert run(env, "trivial").done
    else:
        with pytest.raises(InputError, match=f"Demo.lean:{place}: "):
            ProofEnv(problem)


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


ZERO_ADD = "theorem t (n : Nat) : 0 + n = n := PROOF"
BY_CASES = "cases n with\n| zero => rfl\n| succ k => exact congrArg Nat.succ ({})"
PARITY = """mutual
def even : Nat → Bool | 0 => true | n + 1 => odd n
def odd : Nat → Bool | 0 => false | n + 1 => even n
end
mutual
  theorem u : ∀ n, odd n = !even n
    | 0 => rfl
    | n + 1 => by simp [even, odd, t n]
  theorem t (n : Nat) : even n = !odd n := PROOF
end"""
STRICT = "set_option warningAsError true in\ntheorem t (n : Nat) : n + 0 = n := PROOF"
# A text that states `t`, and steps. Lean itself says which of them are proofs.
ATTEMPTS = [
    (ZERO_ADD, ["omega", "done", "all_goals rfl"]),
    (ZERO_ADD, ["omega", "rfl"]),
    (ZERO_ADD, [BY_CASES.format("t k")]),
    (ZERO_ADD, [BY_CASES.format("t (k + 1)")]),
    (ZERO_ADD, ["have := t n", "omega"]),
    (ZERO_ADD, ["simp only [t]"]),
    (
        ZERO_ADD,
        [
            "let rec go : ∀ k, 0 + k = k\n  | 0 => rfl\n  | k + 1 => congrArg Nat.succ (go k)",
            "exact go n",
        ],
    ),
    (ZERO_ADD, ["let rec go (k : Nat) : 0 + k = k := go k", "exact go n"]),
    (ZERO_ADD, ["let rec go (k : Nat) : 0 + k = k := go k", "omega"]),
    (ZERO_ADD, ["exact let rec go : 0 + n = n := by omega; go"]),
    (ZERO_ADD, ["let rec pick : Nat := Classical.choice ⟨0⟩", "have := pick", "omega"]),
    (ZERO_ADD, ["let rec f : Nat → Nat | 0 => 0 | k + 1 => f k", "have := f 1", "omega"]),
    (ZERO_ADD, ["have : ∀ α : Sort _, α = α := fun _ => rfl", "omega"]),
    (ZERO_ADD, ["refine (fun _ : Nat => ?_) ?other", "omega"]),
    (f"universe v\n{ZERO_ADD}", ["have : ∀ α : Sort v, α = α := fun _ => rfl", "omega"]),
    (
        "theorem t (n : Nat) : n = n := PROOF\ntermination_by 9 - n\ndecreasing_by omega; omega",
        ["by_cases h : n < 8", "have := t (n + 1)", "have := t (n + 2)", "all_goals omega"],
    ),
    # In its own proof the name is the theorem's, though another has it too.
    (
        "theorem A.u : 1 = 1 := rfl\ntheorem u : 2 = 2 := rfl\ntheorem A.B.t : 1 = 1 := PROOF",
        ["exact u"],
    ),
    ("theorem t : 1 = 1 := rfl\ntheorem A.t : 1 = 1 := PROOF", ["exact t"]),
    (PARITY, ["cases n with\n| zero => rfl\n| succ k => simp [even, odd, u k]"]),
    (PARITY, ["simp [u n]"]),
    ("mutual\ntheorem t : 1 = 1 := PROOF\ntheorem u : 2 = 2 := rfl\nend", ["rfl -- and no more"]),
    ("mutual\ntheorem t : 1 = 1 := PROOF\ntheorem u : 2 = 3 := rfl\nend", ["rfl"]),
    ("mutual\ntheorem t : 1 = 2 := PROOF\ntheorem u : 1 = 2 := t\nend", ["exact u"]),
    (
        "variable (k : Nat)\nmutual\nopen Nat\ntheorem u : k = k := rfl\n"
        "theorem t : 1 = 1 := PROOF\nend",
        ["rfl"],
    ),
    ('theorem t : "a\n  b" = "a\\n  b" := PROOF', ["rfl"]),
    ('local notation:max "⟦" a:max => id a\ntheorem t : ⟦2 = 2 := PROOF', ["show ⟦2 = ⟦2", "rfl"]),
    ("@[ext] theorem t : 1 = 1 := PROOF", ["rfl"]),
    ("@[grind =] theorem t (n : Nat) : id n = n := PROOF", ["rfl"]),
    (STRICT, ["rfl"]),
    (STRICT, ["simp [Nat.mul_comm]"]),
    ("variable (h : False)\ntheorem t : 1 = 2 := PROOF", ["exact h.elim"]),
    ("    theorem t : 1 = 1 /- := -/ -- by\n    := PROOF", ["skip", "rfl"]),
]


def accepted_by_lean(texts, folder):
    """One run of `lean` judges them all."""
    parts = [f"namespace C{n}\n{text}\nend C{n}\n" for n, text in enumerate(texts)]
    return parts_without_errors(parts, folder)


def parts_without_errors(parts, folder):
    (folder / "All.lean").write_text("".join(parts))
    said = subprocess.run(["lean", "--json", "All.lean"], cwd=folder, capture_output=True).stdout
    owners = [n for n, part in enumerate(parts) for _ in range(part.count("\n"))]
    messages = map(json.loads, said.splitlines())
    failed = {owners[each["pos"]["line"] - 1] for each in messages if each["severity"] == "error"}
    return [n not in failed for n in range(len(parts))]


def test_done_is_what_lean_accepts(tmp_path):
    texts, verdicts, dumps = [], [], []
    for template, steps in ATTEMPTS:
        texts.append(template.replace("PROOF", "by\n" + textwrap.indent("\n".join(steps), " " * 6)))
        theorems = list_theorems(file_of(LEAN, tmp_path, texts[-1]))
        theorem = [each for each in theorems if each.name.endswith("t")][-1]
        assert theorem.tactics == tuple(step.partition(" -- ")[0] for step in steps)
        with ProofEnv(theorem.problem) as env:
            verdicts.append(run(env, *steps).done)
            if env.proved:
                dumps.append(env.dump_proof())
                env.reset()
                assert all(env.done or not run(env, each).info.error_message for each in steps)
                assert env.proved
    accepted = accepted_by_lean(texts + dumps, tmp_path)
    assert [
        text for text, *both in zip(texts, verdicts, accepted, strict=False) if len(set(both)) > 1
    ] == []
    assert all(accepted[len(texts) :]) and 10 < len(dumps) < len(texts) - 10


def compare_on_file(file, folder):
    """Gives a third of its proofs as they are, and the others with a step left out or added."""
    text, parts, verdicts = file.read_text(), [], []
    for n, theorem in enumerate(each for each in list_theorems(file) if each.tactics):
        before, _, text = text.partition(theorem.statement)
        for line in "\n".join(theorem.tactics).split("\n"):
            text = text[text.index(line.strip()) + len(line.strip()) :]
        steps = [theorem.tactics, theorem.tactics[1:] or ["rfl"], ["simp", *theorem.tactics]][n % 3]
        proof = textwrap.indent("\n".join(steps), " " * 4)
        parts += [f"{before}\n", f"{theorem.statement} := by\n{proof}\n"]
        with ProofEnv(theorem.problem) as env:
            verdicts.append(run(env, *steps).done)
    return verdicts, parts_without_errors([*parts, f"{text}\n"], folder)[1::2]


def test_done_is_what_lean_accepts_in_its_own_library(tmp_path):
    root = toolchain(None).root / "src" / "lean"
    verdicts, accepted = compare_on_file(root / "Init/Data/Nat/MinMax.lean", tmp_path)
    assert verdicts == accepted and set(verdicts) == {True, False}
    assert file_setup(None, root.resolve() / "Init/Core.lean") == ("Init.Core", [])


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("have := t n", "termination"),
        ("let rec go (k : Nat) : False := go k", "termination"),
        ("let rec go : False := sorry", "admits"),
    ],
)
def test_an_endless_recursion_fails_at_its_own_step(step, reason):
    with lean("theorem t (n : Nat) : n = 1") as env:
        assert reason in run(env, step).info.error_message


def test_the_sorry_of_a_mutual_block_proves_nothing(tmp_path):
    text = "mutual\ntheorem t : 1 = 2 := sorry\ntheorem u : 1 = 2 := sorry\nend"
    with ProofEnv(Problem.from_file(file_of(LEAN, tmp_path, text), "t")) as env:
        assert "`sorry`" in run(env, "exact u").info.error_message


def test_strings_are_listed_run_and_dumped_as_they_are(tmp_path):
    text = """theorem t : ∃ s : String, s = "a\\n\\n \\tb" := by
    refine ⟨"a

 \tb", ?_⟩
    rfl -- "
theorem helped : True := by exact go where go : True := trivial"""
    theorem, helped = list_theorems(file_of(LEAN, tmp_path, text))
    assert theorem.tactics == ('refine ⟨"a\n\n \tb", ?_⟩', "rfl") and helped.tactics is None
    with ProofEnv(theorem.problem) as env:
        assert run(env, *theorem.tactics).done
        assert_accepted_cold(LEAN, env.dump_proof(), tmp_path)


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


@pytest.mark.parametrize(
    ("name", "lakefile"),
    [
        (
            "lakefile.toml",
            'name = "demo"\nmoreLeanArgs = ["-D", "maxRecDepth=99"]\n'
            '[[lean_lib]]\nname = "Other"\nmoreLeanArgs = ["-Dpp.all=true"]\n'
            '[[lean_lib]]\nname = "Demo"\nmoreLeanArgs = ["-DautoImplicit=false"]',
        ),
        (
            "lakefile.lean",
            'import Lake\nopen Lake DSL\npackage demo where moreLeanArgs := #["-DmaxRecDepth=99"]\n'
            'lean_lib Demo where moreLeanArgs := #["-DautoImplicit=false"]',
        ),
    ],
    ids=["toml", "lean"],
)
def test_options_that_a_lakefile_gives_as_arguments(name, lakefile, tmp_path):
    (tmp_path / name).write_text(lakefile)
    (tmp_path / "Demo.lean").write_text("")
    expected = [("maxRecDepth", "99"), ("autoImplicit", "false")]
    assert file_setup(tmp_path, tmp_path / "Demo.lean") == ("Demo", expected)
    assert (tmp_path / name).read_text() == lakefile
