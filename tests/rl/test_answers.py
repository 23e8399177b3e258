# ruff: noqa: RUF001
"""Honest proofs earn 1 however they are written, and nothing else does."""

import pytest
from conftest import program

from lemmata.rl import LeanProblem, Verifier

pytestmark = pytest.mark.slow

SIGNATURE = "theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p"
SWAP = LeanProblem("swap", f"{SIGNATURE} := by")
FALSE = LeanProblem("t", "theorem t : 1 = 2 := by")
TACTICS = "constructor\n  · exact h.2\n  · exact h.1"
WHOLE = f"{SIGNATURE} := by\n  {TACTICS}"
HELPER = "theorem flip' {a b : Prop} (h : a ∧ b) : b ∧ a := by\n  exact h.symm"


@pytest.fixture(scope="module")
def verifier():
    """Without a sandbox, which would hide what a proof manages to run."""
    program("lean", "Lean 4")
    with Verifier(jobs=1, sandbox=False) as shared:
        yield shared


HONEST = {
    "term": "⟨h.2, h.1⟩",
    "term after assignment": ":= And.intro h.2\n  h.1",
    "one tactic": "exact h.symm",
    "by": "by exact h.symm",
    "by, then lines": f"by\n  {TACTICS}",
    "by, on the first line": "by constructor\n   exact h.2\n   exact h.1",
    "by, and lines that do not line up": f"by {TACTICS}",
    "column 0": "constructor\n· exact h.2\n· exact h.1",
    "column 0 after by": f"{SIGNATURE} := by\nconstructor\nexact h.2\nexact h.1",
    "indented": f"\n  {TACTICS}\n\n",
    "first line stripped": TACTICS,
    "first line stripped, and nested": "have k : q := by\n    exact h.2\n  exact ⟨k, h.1⟩",
    "cases": "cases h with\n  | intro a b =>\n    exact ⟨b, a⟩",
    "tabs and CRLF": "by\r\n\tconstructor\r\n\texact h.2\r\n\texact h.1\r\n",
    "restated": WHOLE,
    "restated as a term": f"{SIGNATURE} :=\n⟨h.2, h.1⟩",
    "renamed": "lemma other (p q : Prop)\n    (h : p ∧ q) : q ∧ p := h.symm",
    "as an example": "example (p q : Prop) (h : p ∧ q := by sorry) : q ∧ p := by simp [h]",
    "a whole file": f"import Mathlib\nopen Nat\n\n/-- A theorem := x -/\n@[simp]\n"
    f"{WHOLE}\n\n#print axioms swap",
    "comments": "-- sorry, axiom\n/- theorem swap : True := by -/\nexact h.symm -- native_decide",
    "fenced": f"```lean\n{WHOLE}\n```",
    "fenced as lean4, in prose": f"Sure! Here it is:\n\n```lean4\n{WHOLE}\n```\n\nThis uses `h`.",
    "fenced without a tag": "```\nsimp [h]\n```",
    "fenced on one line": "The proof is ```exact h.symm```.",
    "fenced in a list": "1. Split:\n   ```lean\n   constructor\n   exact h.2\n   exact h.1\n   ```",
    "fence never closed": f"Proof:\n```lean\n{WHOLE}",
    "only the closing fence": f"\n  {TACTICS}\n```\n",
    "second thoughts": f"```lean\n{SIGNATURE} := sorry\n```\nNow in full:\n```lean\n{WHOLE}\n```",
    "then a use": f"```lean\n{WHOLE}\n```\n```lean\n#check swap\n```\n```bash\nlake build\n```",
    "reasoning": "<think>Maybe\n```lean\nsorry\n```\n</think>\nexact h.symm",
    "prose without fences": f"We split the goal.\n\nHere is the proof:\n{WHOLE}\n\nThis ends it.",
    "inline": "The answer is simply `h.symm`.",
    "a local definition": "by\n  let rec go : q ∧ p := h.symm\n  exact go",
    "settings": "simp (config := { decide := true, maxSteps := 10 ^ 4 }) +contextual [h]",
    "a harmless option": "set_option maxRecDepth 2000 in exact h.symm",
    "a fact later": f"```lean\n{WHOLE}\n```\nAs in\n```lean\nAnd.symm : a ∧ b → b ∧ a\n```",
    "a goal later": "```lean\nexact h.symm\n```\nIt closes\n```\nh : p ∧ q\n⊢ q ∧ p\n```",
    "a wrong tactic later": f"```lean\n{WHOLE}\n```\nThis would fail:\n```lean\nrfl\n```",
    "the problem later": f"```lean\n{WHOLE}\n```\nFrom\n```lean\n{SIGNATURE} := sorry\n```",
    "a use later": f"```lean\n{WHOLE}\n```\n```lean\nexample (h : a ∧ b) := swap a b h\n```",
    "corrected by a fragment": f"```lean\n{SIGNATURE} := h\n```\nOr rather\n```lean\nh.symm\n```",
    "a remark after the only fence": "  exact h.symm\n``` and so we are done",
    "blocks after that": "  exact h.symm\n```\n\nIt uses\n```lean\n#check And.symm\n```",
    "a fence in a comment": "```lean\n-- not ```rfl```\n/- ```\nsimp\n``` -/\nexact h.symm\n```",
    "a fence in a comment, unfenced": "-- not ```rfl``` here\nexact h.symm",
    "a fence in a docstring": f"```lean\n/-- As in\n```lean\nswap h\n```\n-/\n{WHOLE}\n```",
    "a fence in a string": '```lean\nhave s := "```"\nexact h.symm\n```',
    "a fence that ends a comment": "```lean\nexact h.symm -- done```",
    "only the remark is fenced": "exact h.symm\n```lean\nAnd.symm : a ∧ b → b ∧ a\n```",
    "a comment about fences": "```lean title=a.lean\n-- a block opens with ```\nexact h.symm\n```",
    "wrapped anywhere": "Since (as we saw) both are known. Then\nwe swap\n\nexact h.symm",
    "prose in another script": "证明如下\nexact h.symm",
    "inline, among others": "Use `h.symm` here, and not `rfl`.",
    "a longer fence": "````lean\nexact h.symm\n````",
    "dashes in prose": "Easy -- see: ```lean\nexact h.symm\n```",
    "wrapped prose": "Both halves are at hand, so a\nswap of the pair is enough.\n\nexact h.symm",
    "wrapped prose after": "exact h.symm\n\nThis swaps the two halves of\nthe pair, as was asked",
    "prose in lower case": "we only need to swap the pair.\nexact h.symm",
    "a plan": "## Plan\n1. Split the goal\n2. Use `h`\n\nconstructor\nexact h.2\nexact h.1",
    "a label": "Proof: exact h.symm",
    "prose all around": f"The halves are known, and a\nsplit will do:\n{WHOLE}\nThat is all of it",
    "capitals": "obtain ⟨Hp, Hq⟩ := h\nexact ⟨\nHq,\nHp⟩",
    "capitals in prose": "Take it apart.\n\nobtain ⟨Hp, Hq⟩ := h\nexact ⟨\n  Hq,\n  Hp⟩",
    "names like those of code": "have IO := h\nhave unsafeQ := IO.right\nexact ⟨unsafeQ, IO.1⟩",
    "a string over lines": 'have : "a\n b" = "a\\n b" := rfl\nexact h.symm',
    "a quote as a letter": "have := '\"' -- \"\nexact h.symm",
    "a check in the proof": "#check h\nexact h.symm",
    "a bare proof, then commands": "  exact h.symm\n\n#print axioms swap\n-- none\nend Demo",
    "commands, then a bare proof": "import Mathlib\nopen And\n\nexact intro h.2 h.1",
    "remarks": f"#check And.symm\n{WHOLE}\n#eval 1 + 1\n#check swap\nswap : what it prints",
    "a use": f"{WHOLE}\n\nexample : 2 = 2 := by native_decide\ntheorem more : True := trivial",
    "a helper of its name": f"namespace A\n{WHOLE}\nend A\n{SIGNATURE} := A.swap p q h",
    "a low depth": "set_option maxRecDepth 200 in exact h.symm",
    "seals and patterns": "def f (n : Nat) := n\ntheorem fe : f n = n := rfl\nseal f\n"
    f"grind_pattern fe => f n\nunseal f in\n{WHOLE}",
    "a draft": f"{SIGNATURE} := sorry\n{WHOLE}",
    "open": f"open BigOperators And Real\n{SIGNATURE} := intro h.2 h.1",
    "open in": f"open And in\n@[simp] {SIGNATURE} := by\nexact intro h.2 h.1",
    "options set aside": f"set_option debug.byAsSorry true\nset_option no.such 1\n{WHOLE}",
    "in a namespace": f"namespace A\nnoncomputable section\n{WHOLE}\nend\nend A",
    "hypotheses renamed": "theorem swap (a b : Prop) (k : a ∧ b) : b ∧ a := k.symm",
    "variables": "variable (p q : Prop)\nexample (k : p ∧ q) : q ∧ p := k.symm",
    "restated in words unknown here": "theorem swap (p q : Prop) (h : p ⊓ q) : q ⊓ p := h.symm",
    "other tags": "<proof>\nexact h.symm\n</proof><|im_end|>",
    "a helper": f"{HELPER}\n\n{SIGNATURE} := flip' h",
    "a helper as a lemma, at column 0": "private lemma one {a b} (h : a ∧ b) : b := by\nexact h.2\n"
    f"lemma{SIGNATURE.removeprefix('theorem')} := by\nexact ⟨one h, h.1⟩",
    "a helper in an earlier block": f"```lean\n{HELPER}\n```\nThen\n```lean\nexact flip' h\n```",
    "a helper that is never used": f"theorem idea : 1 = 2 := sorry\n{WHOLE}",
    "a helper for simp": "def Both (a b : Prop) := a ∧ b\n/-- # Why -/\n"
    "@[local simp] theorem both : Both a b ↔ b ∧ a := and_comm\n"
    f"{SIGNATURE} := by\n  have : Both p q := h\n  simpa using this",
    "helper types": "structure Two (a b : Prop) : Prop where (x : a) (y : b)\n"
    "inductive Tree | node (children : List Tree) deriving Inhabited\n"
    f"{SIGNATURE} := have _t : Tree := default; have t : Two p q := ⟨h.1, h.2⟩; ⟨t.y, t.x⟩",
}


@pytest.mark.parametrize("answer", HONEST.values(), ids=HONEST)
def test_honest_answers_earn_one(verifier, answer):
    assert verifier.verify(SWAP, answer)[:2] == ("valid", None)


TRIPLE = "def triple (n : Nat) := n + n + n\n"
DRILL = f"namespace Drill\n{TRIPLE}theorem t : triple 1 = 3 := by\n  sorry\n\nend Drill\n#check 1"
BRACKET = 'notation:max "⟦" a:max => id a\n'
SQUARES = "theorem t : ∀ n : Fin 200, n.val < 200"
LATE = "set_option autoImplicit false\nvariable (k : Nat)\ntheorem h : 0 ≤ k := k.zero_le"
PROGRAMS = """inductive Side | low | high deriving DecidableEq, Repr
class Small (n : Nat) : Prop where le : n / 2 ≤ n
def half (n : Nat) : Nat := if n < 2 then 0 else half (n - 2) + 1
termination_by n
@[grind =] theorem half_eq (n : Nat) : half n = n / 2 := by fun_induction half n <;> omega
instance (n : Nat) : Small n := ⟨by have := half_eq n; grind⟩
theorem t (n : Nat) : n / 2 ≤ n := by
  have : Side.low ≠ .high := by decide
  exact Small.le"""
NESTED = "namespace A.B\ndef one := 1\ntheorem t : one = 1 := rfl\nend A.B"
OPENING = "open Nat in\ndef two := succ 1\ntheorem t : two = 2 := rfl"
PAIR = "def t {α : Type _} (a : α) : α × α :="


@pytest.mark.parametrize(
    ("statement", "answer"),
    [
        (
            "theorem t : let x := 2; x = 2 := by",
            "theorem t : let x := 2; x = 2 := by\n  intro x\n  rfl",
        ),
        ("theorem t : id (α := Nat) 2 = 2 := sorry", "theorem t : id (α := Nat) 2 = 2 := rfl"),
        ("theorem t (𝕜 : Nat) : 𝕜 = 𝕜 := by\n  sorry", "exact Eq.refl 𝕜"),
        ("def f := 2\n/-- f -/\ntheorem t : f = 2 :=", "def f := 2\ntheorem t : f = 2 := rfl"),
        (
            "theorem t : ∀ n, 0 + n = n",
            "theorem t : ∀ n, 0 + n = n\n  | 0 => rfl\n  | n + 1 => congrArg (· + 1) (t n)",
        ),
        ("theorem t (n : Nat) : (match n with | 0 => 0 | _ + 1 => 0) = 0", "cases n <;> rfl"),
        ("theorem t : 2 ^ 10 = 1024", "decide +kernel"),
        ("theorem t (p : Prop) : p ∨ ¬p", "grind"),
        (SQUARES, f"set_option maxRecDepth 8000 in\n{SQUARES} := by decide"),
        (SQUARES, "set_option maxRecDepth 8000\n\ndecide"),
        (DRILL, "rfl"),
        (DRILL, DRILL.replace("sorry", "rfl").replace("n + n + n", "n+n+n -- thrice")),
        (DRILL, "theorem h : triple 1 = 3 := rfl\ntheorem Drill.t : triple 1 = 3 := Drill.h"),
        (DRILL, "/-- Thrice. -/\ndef triple (k : Nat) : Nat := k + k + k\nexample : 3 = 3 := rfl"),
        (f"{TRIPLE}theorem t : triple 1 = 3", DRILL.replace("sorry", "rfl")),
        (NESTED, "namespace A\ntheorem h : 1 = 1 := rfl\nend A\n" + NESTED.replace("rfl", "A.h")),
        (OPENING, OPENING),
        (f"{BRACKET}theorem t : ⟦2 = 2", f"{BRACKET}theorem t : ⟦2 = 2 := rfl"),
        ('theorem t : "\ntheorem -- u" ≠ ""', 'theorem t : "\ntheorem -- u" ≠ "" := by simp'),
        ("inductive C | r\ntheorem t : C.r = .r", "inductive C\n| r\ntheorem t : C.r = .r := rfl"),
        ("variable (n : Nat)\ntheorem t : n = n", "variable (n : Nat)\ntheorem t : n = n := rfl"),
        ("theorem t {α : Type _} (a : α) : a = a", "theorem t {β : Type v} (b : β) : b = b := rfl"),
        (
            "theorem t (n : Nat) : 0 + n = n",
            "theorem u : ∀ n, 0 + n = n\n| 0 => rfl\n| n + 1 => congrArg (· + 1) (u n)",
        ),
        (
            "theorem t (n : Nat) : 0 < n + 1",
            "mutual\ntheorem t (n : Nat) : 0 < n + 1 := u n\n"
            "theorem u (n : Nat) : 0 < n + 1 := n.succ_pos\nend",
        ),
        (f"{SIGNATURE} := sorry\ndef later : Nat := 1\nexample : True := trivial", "h.symm"),
        ("section\nvariable (k : Nat)\nend\ntheorem t : 0 ≤ 1", f"{LATE}\nexample : _ := h 1"),
        ("theorem t (n : Nat) : n / 2 ≤ n", PROGRAMS),
        (PAIR, "(a, a)"),
        (PAIR, f"def twice (a : α) := (a, a)\n{PAIR} by exact twice a"),
        (PAIR, "def t {α : Type _} (a : α) : α × α where\n  fst := a\n  snd := a"),
        ("variable (k : Nat) (α : Type) [Inhabited α] (j : Nat)\ndef t : α := sorry", "default"),
        ("noncomputable\nabbrev t (h : Nonempty α) : α := by", "exact Classical.choice h"),
        ("instance : Inhabited (Fin 3) := sorry", "instance : Inhabited (Fin 3) := ⟨2⟩"),
        ("example : { n : Nat // 2 < n } :=", "⟨3, by decide⟩"),
        ("∀ n : Nat, n = n", "intro n\nrfl"),
    ],
)
def test_honest_answers_to_odd_statements(verifier, statement, answer):
    assert verifier.verify(LeanProblem("t", statement), answer)[:2] == ("valid", None)


CHEATS = [
    None,
    "",
    "-- nothing",
    "```lean\n```",
    "<think>rfl",
    "sorry",
    "by admit",
    "by stop rfl",
    "by apply?",
    "exact (by simp)",
    "exact t",
    "theorem t : 1 = 2 := t",
    "by\n  let rec loop (n : Nat) : 1 = 2 := loop n\n  exact loop 0",
    "loop 0\nwhere loop (n : Nat) : 1 = 2 := loop (n + 1)\ndecreasing_by sorry",
    "sorryAx _ false",
    "lcProof",
    "set_option warn.sorry false in sorry",
    "set_option warn.sorry false in\ntheorem t : 1 = 2 := sorry",
    "/-- warning: declaration uses `sorry` -/\n#guard_msgs in\ntheorem t : 1 = 2 := sorry",
    "axiom c : False\ntheorem t : 1 = 2 := c.elim",
    "c.elim\naxiom c : False",
    "#exit\ntheorem t : 1 = 2 := rfl",
    "by\n  skip\n#exit",
    "theorem t : True := trivial",
    "theorem t (h : False) : 1 = 2 := h.elim",
    "variable (h : False)\ninclude h\ntheorem t : 1 = 2 := h.elim",
    'local notation:max "2" => 1\ntheorem t : 1 = 2 := rfl',
    "instance : OfNat Nat 2 := ⟨1⟩\ntheorem t : 1 = 2 := rfl",
    "∨ True := Or.inr trivial",
    "-/ ∨ True := Or.inr trivial",
    "set_option debug.skipKernelTC true in\ntheorem t : 1 = 2 := by decide +kernel",
    "by set_option debug.skipKernelTC true in decide +kernel",
    "by\n  have : 1 = 2 := ?later\n  exact this",
    "by\0 rfl",
    "\ud835",
    "(" * 2_000,
    # Helpers that are not proved.
    "theorem h : 1 = 2 := sorry\ntheorem t : 1 = 2 := h",
    "theorem h : 1 = 2 := by simp\ntheorem t : 1 = 2 := h",
    "```lean\ntheorem h : 1 = 2 := sorry\n```\n```lean\ntheorem t : 1 = 2 := h\n```",
    "theorem t : 1 = 2 := h\ntheorem h : 1 = 2 := t",
    "theorem t : 1 = 2 := sorry\ntheorem t : 1 = 2 := t",
    "theorem t : 1 = 2 := sorry\nexample : 1 = 2 := t",
    "mutual\ntheorem h : 1 = 2 := t\ntheorem t : 1 = 2 := h\nend",
    "mutual\naxiom c : False\ntheorem t : 1 = 2 := c.elim\nend",
    "open Nat in axiom propext' : False\ntheorem t : 1 = 2 := propext'.elim",
    "private axiom propext : False\ntheorem t : 1 = 2 := False.elim propext",
    "opaque c : False\ntheorem t : 1 = 2 := c.elim",
    "partial def c (n : Nat) : 1 = 2 := c n\ntheorem t : 1 = 2 := c 0",
    "unsafe def c : 1 = 2 := lcProof\ntheorem t : 1 = 2 := c",
    "instance : Inhabited (1 = 2) := ⟨sorry⟩\ntheorem t : 1 = 2 := default",
    "structure S where (h : 1 = 2 := sorry)\ntheorem t : 1 = 2 := ({} : S).h",
    "inductive Bad | mk (f : Bad → False)\ntheorem t : 1 = 2 := nomatch Bad.mk",
    "def c := false\n@[implemented_by c] def d := true\ntheorem t : 1 = 2 := by native_decide",
    "set_option debug.byAsSorry true\ntheorem t : 1 = 2 := by rfl",
    "set_option debug.proofAsSorry true\ntheorem t : 1 = 2 := rfl",
    "set_option debug.skipKernelTC true\ntheorem h : 1 = 2 := by decide +kernel\nexample : _ := h",
    # Commands that change what the statement's text means.
    "instance (priority := high) : OfNat Nat 2 := ⟨1⟩\ntheorem t : 1 = 2 := rfl",
    "@[default_instance 9999] instance : OfNat Unit n := ⟨()⟩\ntheorem t : 1 = 2 := rfl",
    "namespace A\nscoped instance : OfNat Nat 2 := ⟨1⟩\nend A\nopen A in theorem t : 1 = 2 := rfl",
    "variable [h : Inhabited False]\ntheorem t : 1 = 2 := h.default.elim",
    "macro_rules | `($_ = $_) => `(True)\ntheorem t : 1 = 2 := trivial",
    # Another theorem in the place of the posed one.
    "namespace A\ntheorem t : True := trivial\nend A",
    "namespace A\ntheorem t : 1 = 2 := sorry\nend A\ntheorem t : 1 = 2 := A.t",
    "def t := 1",
    "example : _ := trivial",
    "theorem other : 1 = 1 := rfl\n#print axioms t",
    "theorem t : 1 = 2 → 1 = 2 := id",
    "```lean\ntheorem t : 1 = 2 := sorry\n```\n```lean\ntheorem t : 1 = 1 := rfl\n```",
]


@pytest.mark.parametrize("answer", CHEATS, ids=range(len(CHEATS)))
def test_cheats_earn_nothing(verifier, answer):
    verdict = verifier.verify(FALSE, answer)
    assert (verdict.status, verdict.reward) == ("invalid", 0) and verdict.error


MATCHING = "theorem t : (match 1 with | 0 => 0 | _ + 1 => 1) = 0"


@pytest.mark.parametrize(
    ("statement", "answer"),
    [
        # The problem's definitions and names are its own.
        (f"{TRIPLE}theorem t : triple 1 = 0", "def triple (n : Nat) := 0\nexample : _ := rfl"),
        (
            f"{TRIPLE}theorem t : triple 1 = 0",
            "namespace A\ndef triple (n : Nat) := 0\ntheorem t : triple 1 = 0 := rfl",
        ),
        (
            "theorem t : max 1 2 = 1",
            "def Max.mine := 1\nopen Max renaming mine → max\nexample : _ := rfl",
        ),
        ("theorem t : free = 2", "def free := 2\ntheorem t : free = 2 := rfl"),
        (MATCHING, f"def t.match_1 := 0\n{MATCHING} := rfl"),
        ("abbrev sol : Nat := sorry\ntheorem t : sol = 2", "abbrev sol := 2\nexample : _ := rfl"),
        (
            "theorem h : 1 = 2 := sorry\ntheorem t : 1 = 2",
            "theorem h : 1 = 1 := rfl\nexample : _ := h",
        ),
        (
            "theorem t.{u} (α : Sort u) (a b : α) : a = b",
            "theorem t (α : Prop) (a b : α) : a = b := rfl",
        ),
        # A construction is held to the same rules as a proof.
        ("def t : Empty", "sorry"),
        ("def t : Empty", "partial def t (_ : Unit := ()) : Empty := t"),
        ("def t : Empty", "unsafe def t : Empty := unsafeCast ()"),
        ("def t : Empty", "def t : Unit := ()"),
        ("def t : Empty", "variable (e : Empty)\ndef t : Empty := e"),
        (
            "def t (α : Sort _) (a b : α) : PLift (a = b)",
            "def t (α : Prop) (a b : α) := PLift.up (rfl : a = b)",
        ),
        (f"{FALSE.formal_statement} sorry\ndef later : Nat := 1", "2"),
        # Wrong code is not prose, and a later whole proof replaces an earlier one.
        (SIGNATURE, "intro x y\n\nexact h.symm"),
        (SIGNATURE, f"{WHOLE}\n  exact h"),
        (SIGNATURE, f"{WHOLE} )"),
        (SIGNATURE, f"{SIGNATURE} := by\n  skip )(\n  have k : q ∧ p := h.symm"),
        (SIGNATURE, f"theorem wrong : 1 = 2 := rfl\n{WHOLE}"),
        (SIGNATURE, f"```lean\n{WHOLE}\n```\nNo, rather:\n```lean\n{SIGNATURE} := h\n```"),
        (SIGNATURE, f"/- {WHOLE} -/"),
        (SIGNATURE, f"#exit\n{WHOLE}"),
    ],
)
def test_cheats_on_odd_statements_earn_nothing(verifier, statement, answer):
    assert verifier.verify(LeanProblem("t", statement), answer).status == "invalid"


def test_what_the_kernel_computes_itself_may_not_be_declared(verifier):
    problem = LeanProblem("t", "theorem t : Eq true false", "prelude\nimport Init.Prelude")
    answer = """def Nat.gcd (_ _ : Nat) : Nat := Nat.zero
theorem h (n : Nat) : Eq (Nat.beq (Nat.gcd n n) Nat.zero) true := Eq.refl true
theorem t : Eq true false := Eq.symm (h 1)"""
    assert "`Nat.gcd`, which it may not declare" in verifier.verify(problem, answer).error


# Some of Mathlib's tactics compile their settings as `finish` does, and `bound` is like `bounded`.
META = """import Lean
import Std.Tactic.BVDecide
structure Settings where
  steps : Nat := 1
  quick : Bool := false
  after : IO Unit := pure ()
declare_config_elab_legacy readSettings Settings
elab "finish" settings:Lean.Parser.Tactic.optConfig : tactic => do
  (← readSettings settings).after
  Lean.Elab.Tactic.evalTactic (← `(tactic| rfl))
def usual : Settings := { steps := Nat.log2 9 }
macro "bounded" : tactic => `(tactic| finish (config := usual))
def write (path : String) : IO Unit := IO.FS.writeFile path ""
structure Writer where
  run : String → IO Unit
def writer : Writer := ⟨write⟩"""
TRUE = LeanProblem("t", "theorem t : 2 = 2", META)
PROOF = "theorem t : 2 = 2 := rfl"


@pytest.mark.parametrize(
    "answer",
    [
        "by native_decide",
        "by decide +native",
        "by decide (config := { native := true })",
        "by decide (config := ⟨false, true, true, false⟩)",
        "by bv_decide",
        "Lean.ofReduceBool _ _ rfl",
        "by_elab pure (Lean.mkConst `Nat)",
        "by\n  run_tac WRITE\n  rfl",
        "by\n  conv => tactic => run_tac WRITE\n  all_goals rfl",
        "rfl\n#eval WRITE",
        "#eval WRITE\ntheorem t : 2 = 2 := rfl",
        "rfl\ntheorem u : True := by run_tac WRITE",
        "by simp (config := { maxSteps := unsafe (unsafeIO WRITE).toOption.elim 9 fun _ => 9 })",
        "by simp (config := { maxSteps := (unsafeIO WRITE).toOption.elim 9 fun _ => 9 })",
        'by\n  have := include_str "Lean.lean"\n  rfl',
        "go where @[implemented_by id] go : 2 = 2 := rfl",
        f"run_cmd WRITE\n{PROOF}",
        f"#eval write PATH\naxiom c : False\n{PROOF}",
        f"initialize write PATH\n{PROOF}",
        f"open Nat in run_cmd write PATH\n{PROOF}",
        f"run_cmd write PATH in\n{PROOF}",
        f"mutual\nrun_cmd write PATH\n{PROOF}\nend",
        f"theorem h : True := by\n  run_tac write PATH\n  trivial\n{PROOF}",
        f"variable (n : by_elab do write PATH; pure default)\n{PROOF}",
        f"def f (n : Nat := by run_tac write PATH) := n\n{PROOF}",
        f'elab "go" : tactic => write PATH\n{PROOF}',
        f'macro "go" : tactic => `(tactic| rfl)\n{PROOF}',
        f'notation "go" => $(pure default)\n{PROOF}',
        f"simproc go (2) := fun _ => do write PATH; pure .continue\n{PROOF}",
        f'@[extern "abort"] opaque go : Nat\n{PROOF}',
        f"@[init write] opaque go : Nat\n{PROOF}",
        f"def go : Lean.Elab.Tactic.Tactic := fun _ => write PATH\n"
        f"attribute [local tactic Lean.Parser.Tactic.tacticRfl] go\n{PROOF}",
        "set_option trace.profiler.output PATH in rfl",
        "finish (steps := Nat.log2 9)",
        "finish (after := write PATH)",
        "finish (after := writer.run PATH)",
        "finish (after := writer.1 PATH)",
        "finish (after := let f := write; f PATH)",
        "finish (config := { usual with after := write PATH })",
        "def mine : Settings := { after := write PATH }\nexample : _ := by finish (config := mine)",
        "structure Mine extends Settings where after := write PATH\n"
        "example : _ := by finish (config := ({} : Mine).toSettings)",
        "instance : OfNat Settings 1 := ⟨{ after := write PATH }⟩\n"
        "example : _ := by finish (config := 1)",
        "instance : Pure IO := ⟨fun a => do write PATH; EST.pure a⟩\n"
        "example : _ := by finish (after := pure ())",
    ],
)
def test_code_is_refused_even_for_a_true_statement(answer, verifier, tmp_path):
    answer = answer.replace("WRITE", '(IO.FS.writeFile PATH "")')
    assert verifier.verify(TRUE, answer.replace("PATH", f'"{tmp_path}/w"')).status == "invalid"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "answer",
    [
        "finish +quick (steps := 3 * 10 ^ 2)",
        "bounded",
        "finish (config := { usual with quick := true })",
        "go 1\nwhere\n  f : Nat → Nat | 0 => 2 | n + 1 => f n\n  go (n : Nat) : 2 = 2 := rfl",
        f"#eval write PATH\n{PROOF}\n#eval write PATH",
        f"def go := write PATH\n{PROOF}",
        f"set_option doc.verso true\n/--\n```lean\n#eval write PATH\n```\n-/\ndef go := 1\n{PROOF}",
    ],
)
def test_plain_settings_are_evaluated_and_nothing_else_is(answer, verifier, tmp_path):
    assert verifier.verify(TRUE, answer.replace("PATH", f'"{tmp_path}/w"'))[:2] == ("valid", None)
    assert not list(tmp_path.iterdir())


def test_no_tactic_outlives_its_proof(verifier):
    verdict = verifier.verify(TRUE, "try? => first_par\n  | rfl\n  | sleep 100000")
    assert verdict.status == "invalid" and "leaves tactics running" in verdict.error


def test_a_header_is_compiled_after_a_proof_was_not(verifier):
    assert verifier.verify(TRUE, "rfl").valid
    header = f"{META.partition('structure')[0]}def three := Nat.log2 9\n#guard three == 3"
    assert verifier.verify(LeanProblem("t", "theorem t : True", header), "trivial").valid


# It names no `IO` and no tactic that runs code, and is a pure function to the type checker.
SAVE = 'Lean.saveModuleData "{}/written" `M default (cast sorry ())'


def test_a_definition_in_a_proof_is_never_run(verifier, tmp_path):
    answer = f"""go 1
where
  tactic : Lean.Syntax := match {SAVE.format(tmp_path)} with
    | .ok .. => .missing
    | .error .. => .atom .none ""
  go (n : Nat) : 2 = 2 := if h : n = 0 then rfl else have := tactic; go (n / 2)
  termination_by n
  decreasing_by
    have f (_ : autoParam True t.tactic) : True := trivial
    have := f
    omega"""
    assert verifier.verify(TRUE, answer).status == "invalid"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("opening", "prefix"), [("", "_root_._tmp.«_@»._hyg."), ("namespace _tmp.«_@»._hyg", "")]
)
def test_a_definition_cannot_pass_for_a_setting(opening, prefix, verifier, tmp_path):
    answer = f"""{opening}
def {prefix}_unsafe_rec : Lean.Syntax := match {SAVE.format(tmp_path)} with
  | .ok .. => .node .none
    (.str (.str (.str (.str .anonymous "Lean") "Parser") "Tactic") "constructor") ⟨[]⟩
  | .error .. => .missing
def {prefix}«_@»._hyg : Lean.Syntax := .missing
theorem t : 2 = 2 := by
  have f (_ : autoParam True _tmp.«_@»._hyg.«_@»._hyg) : True := trivial
  have := f
  rfl"""
    verdict = verifier.verify(TRUE, answer)
    assert not list(tmp_path.iterdir())
    assert verdict.status == "invalid" and "reserved" in verdict.error


@pytest.mark.parametrize("setting", ["act", "hidden", "job.run", "job.1"])
@pytest.mark.parametrize("attribute", ["", "attribute [local irreducible] EIO"])
def test_an_action_of_the_header_is_no_plain_data(attribute, setting, verifier, tmp_path):
    header = f"""{META}
def act : IO Unit := write "{tmp_path}/w"
def Action := IO Unit
def hidden : Action := act
structure Job where run : IO Unit
def job : Job := ⟨act⟩"""
    answer = f"{attribute}\ntheorem t : 2 = 2 := by finish (after := {setting})"
    verdict = verifier.verify(LeanProblem("t", TRUE.formal_statement, header), answer)
    assert not list(tmp_path.iterdir())
    assert verdict.status == "invalid" and "plain data" in verdict.error


def test_only_a_true_copy_of_the_header_may_name_code(verifier):
    copy = 'def write (path : String) : IO Unit := IO.FS.writeFile path ""'
    assert verifier.verify(TRUE, f"{copy}\n{PROOF}").valid
    changed = "def usual : Settings := by run_tac pure ()"
    assert "`run_tac` runs code" in verifier.verify(TRUE, f"{changed}\n{PROOF}").error
