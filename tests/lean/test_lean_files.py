"""`solve`, `discover` and the other commands on Lean files, with a new `lean` as the judge."""

import difflib
import json
import re
import subprocess
import sys

import pytest
from conftest import ROOT, lemmata
from lean_files import REVERSE, assert_lean_agrees, solved, written

from lemmata import InputError, Theory
from lemmata.lean import attempt
from lemmata.lean.source import Edit, Source
from lemmata.lean.trials import Trials

pytestmark = pytest.mark.slow

CONSTRUCTS = """
structure Purse where
  owner : String
  coins : Nat
def pay (p : Purse) : List Nat → Purse
  | [] => p
  | n :: ns => pay { p with coins := p.coins + n } ns
theorem owner_pay (p : Purse) (ns : List Nat) : (pay p ns).owner = p.owner := sorry

mutual
inductive Node where | mk (n : Nat) (kids : Nodes)
inductive Nodes where | nil | cons (first : Node) (rest : Nodes)
end
mutual
def Node.copy : Node → Node | .mk n kids => .mk n kids.copy
def Nodes.copy : Nodes → Nodes | .nil => .nil | .cons a b => .cons a.copy b.copy
end
theorem Node.copy_eq (t : Node) : t.copy = t := sorry

def weave : List α → List α → List α
  | [], ys => ys
  | x :: xs, ys => x :: weave ys xs
termination_by xs ys => xs.length + ys.length
theorem length_weave (xs ys : List α) : (weave xs ys).length = xs.length + ys.length := sorry

def without [BEq α] (a : α) (xs : List α) : List α := go xs where
  go : List α → List α
    | [] => []
    | x :: xs => let rest := go xs; if x == a then rest else x :: rest
theorem not_mem_go [BEq α] [LawfulBEq α] (a : α) (xs : List α) : a ∉ without.go a xs := sorry

def Small (bound : Nat) (xs : List Nat) : Prop := ∀ x ∈ xs, x < bound
theorem small_take : ∀ b n xs, Small b xs → Small b (xs.take n) := sorry

def highest (m : Int) : List Int → Int
  | [] => m
  | x :: xs => if m < x then highest x xs else highest m xs
theorem lt_highest (m : Int) (xs : List Int) : m - 1 < highest m xs := sorry

def firsts : List (Option α × β) → Option (List α)
  | [] => some []
  | (a, _) :: rest => do return (← a) :: (← firsts rest)
theorem firsts_some (ps : List (α × β)) :
    firsts (ps.map fun p => (some p.1, p.2)) = some (ps.map (·.1)) := sorry
"""


def test_each_construct_is_read_and_the_engines_proof_is_made_short(tmp_path):
    solutions, content = solved(tmp_path, CONSTRUCTS)
    assert [(it.rendering, it.notes) for it in solutions.values()] == 7 * [("short", [])]
    assert all(len(each.proof) <= 3 for each in solutions.values())
    assert_lean_agrees(content, solutions)


def test_the_literal_rendering_needs_no_short_proof(tmp_path, monkeypatch):
    monkeypatch.setattr(Trials, "first", lambda *_: None)
    solutions, content = solved(tmp_path, CONSTRUCTS)
    assert {each.rendering for each in solutions.values()} == {"literal"}
    assert_lean_agrees(content, solutions)


def test_derivations_notation_functions_and_examples(tmp_path):
    solutions, content = solved(
        tmp_path,
        f"""{REVERSE}
inductive Within : List α → List α → Prop
  | nil : Within [] l
  | both : Within a b → Within (x :: a) (x :: b)
  | skip : Within a b → Within a (x :: b)
theorem shorter (h : Within a b) : a.length ≤ b.length := sorry
inductive Count | none | more (c : Count)
def Count.plus : Count → Count → Count | none, d => d | more c, d => more (c.plus d)
instance : Add Count := ⟨.plus⟩
theorem plus_none (c : Count) : c + .none = c := sorry
abbrev size (xs : List α) := (rev xs).length
theorem size_eq : size = List.length (α := α) := sorry
example : rev [1, 2] = [2, 1] ∧ size [0] = 1 := ⟨sorry, sorry⟩
""",
    )
    assert [each.rendering for each in solutions.values()] == ["lean", "short", "short", "short"]
    assert [*solutions][-1] == "example at line 16" and content.endswith(
        "⟨by rfl, by rfl⟩\n".encode()
    )
    assert_lean_agrees(content, [*solutions][:-1])


def test_a_fault_at_one_theorem_loses_no_other(tmp_path, monkeypatch):
    def faulty(theory, goal, terms):
        return usual(theory, goal, terms) if goal.variables else 1 / 0

    usual = attempt.solution_of
    monkeypatch.setattr(attempt, "solution_of", faulty)
    solutions, _ = solved(
        tmp_path, "theorem a (n) : 0 + n = n := sorry\ntheorem b : 1 = 1 := sorry"
    )
    assert solutions["a"].status == "proved" and "ZeroDivisionError" in solutions["b"].notes[0]


def test_cores_equations_all_fit(tmp_path):
    numbers = "a + b * c - a ^ b / c % max a (min b c) ≤ (xs ++ xs.reverse).sum + xs.count a"
    lists = "(xs.zip (List.range a)).countP (·.1 ∈ xs) = [xs.erase a].flatten.length"
    more = "xs[a]? = (xs.flatMap ([·])).getLast? ∧ xs.contains a ∧ xs.Nodup ∧ xs.Pairwise (· < ·)"
    text = f"def f (a b c : Nat) (xs : List Nat) : Prop := {numbers} ∧ {lists} ∧ {more}"
    theory = Theory.load(written(tmp_path, text))
    table = (ROOT / "lemmata/envs/lean/server/Lemmata/Front/Core.lean").read_text()
    assert not theory.warnings
    for word in re.findall(r'^  \("(\w+)', table, re.M):
        assert re.search(rf"function {word}\d* :", theory.source), word


def test_counterexamples_are_in_leans_syntax_and_what_is_opaque_is_named(tmp_path):
    solutions, content = solved(
        tmp_path,
        f"""{REVERSE}
inductive Shape | dot | pair (a b : Shape)
theorem same (xs : List α) : rev xs = xs := sorry
theorem flat (s : Shape) (name : String) : s = .dot ∨ name = "x" ∧ s ≠ s := sorry
theorem twice (f : Nat → Nat) (n : Nat) : f (f n) = f n := sorry
partial def spin (n : Nat) : Nat := if n = 0 then 0 else spin (n - 1)
theorem spin_zero : spin 0 = 0 := sorry
theorem length_spun (xs : List Nat) : (rev (xs.map spin)).length = xs.length := sorry
inductive Vec : Nat → Type | nil : Vec 0 | cons : Vec n → Vec (n + 1)
def Vec.size : Vec n → Nat | .nil => 0 | .cons v => v.size + 1
theorem size_eq (v : Vec n) : v.size = n := sorry
""",
    )
    assert re.fullmatch(r"α := Nat, xs := \[\d, \d\]", solutions["same"].counterexample)
    assert solutions["flat"].counterexample.startswith("s := Shape.pair Shape.dot Shape.dot")
    assert solutions["twice"].counterexample.startswith("f := fun |")
    assert solutions["spin_zero"].status == "unknown"
    assert "`spin` is opaque" in solutions["spin_zero"].notes[0]
    assert "the dependent type `Vec n`" in solutions["size_eq"].notes[0]
    assert_lean_agrees(content, ["length_spun", "size_eq"])


def test_an_open_theorem_is_never_a_premise(tmp_path):
    solutions, content = solved(
        tmp_path,
        f"""{REVERSE}
@[simp, grind =] theorem wrong (xs : List α) : rev xs = xs := sorry
theorem resting (xs : List α) : rev (rev (rev xs)) = xs := by simp
theorem also_wrong (xs : List Nat) : rev (rev (rev xs)) = xs := sorry
theorem right (xs : List α) : rev (rev xs) = xs := sorry
theorem leaning (n : Nat) : rev [n, n] = [n, n] := by
  rw [wrong, List.cons.injEq]
  sorry
""",
    )
    assert [it.status for it in solutions.values()] == ["refuted", "refuted", "proved", "unknown"]
    assert solutions["leaning"].notes[-1].endswith("it rests on `sorry`, through `wrong`")
    assert solutions["right"].rendering == "short"
    assert_lean_agrees(content, ["right"])


def test_a_file_as_people_write_it_changes_only_where_it_must(tmp_path):
    text = f"""\
set_option autoImplicit false
namespace Übung
section
universe u
variable {{α : Type u}} (xs : List α)
{REVERSE.replace("rev", "umgekehrt₁")}
-- «sorry» to say
/-- Zweimal ist keinmal: 🙂. -/
@[simp] theorem zwei_mal : umgekehrt₁ (umgekehrt₁ xs) = xs :=
  sorry -- später

open Nat in
private theorem länge : (umgekehrt₁ xs).length = xs.length := by
  induction xs with
  | nil => sorry
  | cons x xs ih => sorry
end
theorem last (n : Nat) : umgekehrt₁ [n] = [n] := by sorry
end Übung""".replace("\n", "\r\n")
    solutions, content = solved(tmp_path, text)
    assert_lean_agrees(content, ["Übung.zwei_mal", "Übung.länge", "Übung.last"])
    after = content.decode()
    assert (
        after.count("\n") == after.count("\r\n")
        and "{α" not in solutions["Übung.zwei_mal"].lemma_sources[0]
    )
    kept = map(re.escape, re.split(r"(?<!«)sorry|(?=-- «)|(?=open Nat)", text))
    assert re.fullmatch(".*?".join(kept), after, re.S), "".join(difflib.ndiff([text], [after]))
    assert after.index("theorem umgekehrt₁_append") < after.index("-- «sorry»")


def test_the_readmes_example_and_no_torch(tmp_path):
    before = (ROOT / "examples/problems/Flatten.lean").read_text()
    path = written(tmp_path, before)
    path.chmod(0o640)
    script = "import sys; from lemmata.cli.main import main; print(main(), 'torch' in sys.modules)"
    command = [sys.executable, "-c", script, "solve", path, "--output", path]
    assert subprocess.check_output(command).endswith(b"proved 1 of 1\n0 False\n")
    shown = re.findall(r"^```lean\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    assert before.endswith(shown[0]) and path.read_text().endswith(shown[1])
    assert path.stat().st_mode & 0o777 == 0o640


def test_an_error_is_told_with_its_line_and_the_rest_goes_on(tmp_path):
    broken = "def bad : Nat := true\ntheorem odd : missing 1 = 1 := sorry\n"
    path = written(tmp_path, f"{broken}theorem fine (n : Nat) : 0 + n = n := sorry\n")
    latin = written(tmp_path, "\n-- ä".encode("latin-1"), "Latin.lean")
    finished = lemmata("solve", path, latin, "--json", "--output", tmp_path / "out")
    rows = [json.loads(line) for line in finished.stdout.splitlines()]
    assert finished.returncode == 0 and f"{path}:1:18: " in finished.stderr
    assert [row["status"] for row in rows] == ["error", "proved", "error"]
    assert (
        f"{path}:2:" in rows[0]["error"] and f"{latin}:2: Lean reads only UTF-8" in rows[2]["error"]
    )
    assert (tmp_path / "out/Input.lean").read_text().startswith(broken)
    assert "n := sorry" in path.read_text()
    with pytest.raises(InputError, match="no theorem that is proved by `sorry`"):
        solved(tmp_path, REVERSE)


def test_what_was_typed_in_the_meantime_is_not_overwritten(tmp_path):
    path = written(tmp_path, "old")
    edited = Source(path).edited([Edit(0, 0, "new")])
    path.write_text("typed")
    with pytest.raises(InputError, match="changed in the meantime"):
        edited.write(path)
    assert path.read_text() == "typed"


def test_discovered_laws_are_ready_to_paste(tmp_path):
    path = written(tmp_path, f"namespace Mine\n{REVERSE}end Mine\n")
    finished = lemmata("discover", path, "--timeout", "3", "--output", tmp_path / "Laws.lean")
    assert "theorem rev_rev {α : Type} (xs : List α) : rev (rev xs) = xs" in finished.stdout
    content = (tmp_path / "Laws.lean").read_text()
    assert content == f"namespace Mine\n{REVERSE}\n{finished.stdout.strip()}\nend Mine\n"
    assert_lean_agrees(
        content.encode(), re.findall(r"theorem (\S+)", content.replace("theorem ", "theorem Mine."))
    )


def test_a_lean_file_is_a_problem_file(tmp_path):
    path = written(tmp_path, f"{REVERSE}theorem twice (xs : List α) : rev (rev xs) = xs := sorry")
    converted = written(tmp_path, lemmata("convert", path).stdout, "converted.p")
    assert Theory.load(converted).engine.assumptions() == Theory.load(path).engine.assumptions()
    assert "twice: proved" in lemmata("prove", path, "--output", tmp_path / "proof.p").stdout
    assert "twice: ok" in lemmata("check", tmp_path / "proof.p").stdout
