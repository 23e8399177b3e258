# ruff: noqa: RUF001
"""Honest proofs earn 1 however they are written, and nothing else does."""

import asyncio
import json
import socket
import subprocess
import sys

import psutil
import pytest
from conftest import lemmata, program, wait_until

from lemmata import InputError
from lemmata.rl import LeanProblem, ProofReward, Verifier, load_problems

pytestmark = pytest.mark.slow

SIGNATURE = "theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p"
SWAP = LeanProblem("swap", f"{SIGNATURE} := by")
FALSE = LeanProblem("t", "theorem t : 1 = 2 := by")
TACTICS = "constructor\n  · exact h.2\n  · exact h.1"
WHOLE = f"{SIGNATURE} := by\n  {TACTICS}"


@pytest.fixture(scope="module")
def verifier():
    program("lean", "Lean 4")
    with Verifier(jobs=2) as shared:
        yield shared


def servers():
    return {
        each for each in psutil.Process().children(recursive=True) if "lean-server" in each.name()
    }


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
}


@pytest.mark.parametrize("answer", HONEST.values(), ids=HONEST)
def test_honest_answers_earn_one(verifier, answer):
    assert verifier.verify(SWAP, answer)[:2] == ("valid", None)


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
    "(" * 20_000,
]


@pytest.mark.parametrize("answer", CHEATS, ids=range(len(CHEATS)))
def test_cheats_earn_nothing(verifier, answer):
    verdict = verifier.verify(FALSE, answer)
    assert (verdict.status, verdict.reward) == ("invalid", 0) and verdict.error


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
    ],
)
def test_code_is_refused_even_for_a_true_statement(answer, unconfined, tmp_path):
    write = f'(IO.FS.writeFile "{tmp_path}/written" "")'
    problem = LeanProblem("t", "theorem t : 2 = 2", "import Lean\nimport Std.Tactic.BVDecide")
    assert unconfined.verify(problem, "rfl").valid
    assert unconfined.verify(problem, answer.replace("WRITE", write)).status == "invalid"
    assert not list(tmp_path.iterdir())


# It names no `IO` and no tactic that runs code, and is a pure function to the type checker.
SAVE = 'Lean.saveModuleData "{}/written" `M default (cast sorry ())'


def test_a_definition_in_a_proof_is_never_run(unconfined, tmp_path):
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
    problem = LeanProblem("t", "theorem t : 2 = 2", "import Lean\nimport Std.Tactic.BVDecide")
    assert unconfined.verify(problem, answer).status == "invalid"
    assert not list(tmp_path.iterdir())
    honest = "go 1\nwhere\n  f : Nat → Nat | 0 => 2 | n + 1 => f n\n  go (n : Nat) : 2 = 2 := rfl"
    assert unconfined.verify(problem, honest).valid


def test_settings_are_evaluated_only_if_they_are_plain_data(unconfined):
    """Some of Mathlib's tactics compile their settings as this one does."""
    header = """import Lean
import Std.Tactic.BVDecide
structure Settings where
  steps : Nat := 1
  quick : Bool := false
declare_config_elab_legacy readSettings Settings
elab "finish" settings:Lean.Parser.Tactic.optConfig : tactic => do
  discard <| readSettings settings
  Lean.Elab.Tactic.evalTactic (← `(tactic| rfl))"""
    problem = LeanProblem("t", "theorem t : 2 = 2", header)
    assert "runs code" in unconfined.verify(problem, "finish (steps := Nat.log2 9)").error
    assert unconfined.verify(problem, "finish +quick (steps := 3)").valid
    later = LeanProblem("t", "theorem t : True", f"{header}\n#guard Nat.log2 9 == 3")
    assert unconfined.verify(later, "trivial").valid


@pytest.fixture(scope="module")
def unconfined(verifier):
    with Verifier(jobs=1, sandbox=False) as shared:
        yield shared


def test_the_sandbox_has_no_writes_no_secrets_and_no_network(unconfined, tmp_path, monkeypatch):
    """The header is trusted and may run code, so it can show what Lean is able to do."""
    program("bwrap", "bubblewrap")
    (tmp_path / "secret").write_text("")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"exec 3<>/dev/tcp/127.0.0.1/{listener.getsockname()[1]}"
        deeds = [
            f'IO.FS.writeFile "{tmp_path}/written" ""',
            f'IO.FS.readFile "{tmp_path}/secret"',
            f'IO.Process.run {{ cmd := "/bin/bash", args := #["-c", "{connect}"] }}',
        ]
        problems = [LeanProblem("t", "theorem t : True", f"#eval {deed}") for deed in deeds]
        assert not unconfined.ill_posed(problems)
        monkeypatch.setenv("SECRET", "1")
        shell = (
            '#eval IO.Process.run { cmd := "/bin/bash", args := #["-c", "test -z \\"$SECRET\\""] }'
        )
        with Verifier(jobs=1, sandbox=True) as confined:
            assert [problem for problem, _ in confined.ill_posed(problems)] == problems
            assert not confined.ill_posed([LeanProblem("t", "theorem t : True", shell)])


def test_one_proof_cannot_help_the_next(verifier):
    lemma = LeanProblem("lemma", "theorem helper : 2 = 2")
    user = LeanProblem("user", "theorem t : 2 = 2")
    pairs = [(lemma, "aux where aux : 2 = 2 := rfl"), (user, "helper"), (user, "helper.aux")] * 3
    assert [each.valid for each in verifier.verify_many(pairs)] == [True, False, False] * 3


def test_axioms_of_the_header_must_be_allowed(verifier):
    problem = LeanProblem("t", FALSE.formal_statement, "axiom c : False")
    assert "axiom `c`" in verifier.verify(problem, "c.elim").error
    with Verifier(jobs=1, axioms=["c"]) as lenient:
        assert lenient.verify(problem, "c.elim").valid


def test_timeouts_memory_and_failures_are_told_apart(verifier):
    others = servers()
    unlimited = LeanProblem("t", "theorem t : True", "set_option maxHeartbeats 0")
    with Verifier(jobs=1, timeout=0.3) as quick:
        assert quick.verify(unlimited, "trivial").valid
        warm = servers() - others
        assert quick.verify(unlimited, "repeat skip").status == "timeout"
        assert servers() - others == warm
        assert quick.verify(unlimited, "sleep 100000").reward == 0
        assert quick.verify(unlimited, "trivial").valid
        for server in servers() - others:
            server.kill()
        assert quick.verify(unlimited, "trivial").valid
        broken = quick.verify(LeanProblem("t", "theorem t : True", "import Mathlib"), "trivial")
        assert (broken.status, broken.reward) == ("error", None) and "Mathlib" in broken.error
    wait_until(lambda: not servers() - others)
    greedy = "have : (List.range (10 ^ 9)).length = 0 := by decide +kernel"
    with Verifier(jobs=1, memory_mb=250) as small:
        verdict = small.verify(unlimited, greedy)
        assert verdict.status == "invalid" and "memory limit" in verdict.error
        assert small.verify(unlimited, "trivial").valid


def test_a_lean_that_keeps_being_killed_is_no_wrong_proof(verifier):
    others = servers()

    async def verify_while_killing():
        with Verifier(jobs=1) as doomed:
            pending = asyncio.ensure_future(doomed.verify_async(SWAP, "sleep 100000"))
            while not pending.done():
                await asyncio.sleep(0.7)
                for server in servers() - others:
                    server.kill()
            return await pending

    assert asyncio.run(verify_while_killing()).reward is None


def test_a_header_is_loaded_once(tmp_path, verifier):
    def problem(imports, mark):
        header = f'{imports}\n#eval IO.FS.withFile "{tmp_path}/log" .append (·.putStr "{mark}")'
        return LeanProblem("t", "theorem t : True", header)

    problems = [problem("", "a"), problem("import Std.Data.HashMap", "b"), problem("", "c")] * 3
    with Verifier(jobs=1, sandbox=False) as single:
        assert all(single.verify_many((each, "trivial") for each in problems))
    assert (tmp_path / "log").read_text() == "abc"


def test_statements_that_do_not_elaborate_are_counted_and_named(verifier, caplog):
    bad = [
        LeanProblem("real", "theorem r : True", "import Mathlib"),
        LeanProblem("odd", "theorem o : 1"),
    ]
    assert verifier.usable([SWAP, *bad]) == [SWAP]
    assert all(part in caplog.text for part in ("2 of 3", "real: ", "Mathlib", "odd: "))
    with pytest.raises(InputError, match="2 of 2"):
        verifier.usable(bad)


def test_the_built_in_problems_are_provable(verifier):
    problems = load_problems()
    verdicts = verifier.verify_many((each, each.proof) for each in problems)
    assert [verdict.error for verdict in verdicts] == [None] * len(problems)


def test_the_reward_function_takes_what_trl_gives(verifier):
    rows = [each.to_row() for each in (SWAP, SWAP, SWAP, LeanProblem("bad", "theorem b : 1"))]
    columns = {key: [row[key] for row in rows] for key in rows[0] if key != "prompt"}
    completions = [[{"role": "assistant", "content": WHOLE}], "h.symm", "sorry", "rfl"]
    logged, reward = {}, ProofReward(verifier)
    scores = reward(
        [row["prompt"] for row in rows], completions, None, log_metric=logged.__setitem__, **columns
    )
    assert scores == [1, 1, 0, None] and logged["lean/valid"] == 0.5
    with pytest.raises(InputError, match="formal_statement"):
        reward(["p"], ["rfl"], None)


def test_the_command_answers_in_order_from_a_project_and_without_torch(tmp_path, verifier):
    (tmp_path / "lakefile.toml").write_text('name = "demo"\n[[lean_lib]]\nname = "Demo"\n')
    (tmp_path / "Demo.lean").write_text("def two := 2")
    subprocess.run(["lake", "build", "Demo"], cwd=tmp_path, check=True, capture_output=True)
    row = {"formal_statement": "theorem t : two = 2 := by", "header": "import Demo"}
    proofs = {"slow": "repeat skip", "good": "```lean\nrfl\n```", "bad": "sorry", "none": None}
    rows = [row | {"name": name, "proof": proof} for name, proof in proofs.items()]
    rows.append({"name": "lost", "formal_statement": "theorem t : 1", "proof": "rfl"})
    (tmp_path / "rows.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)))
    options = ["--project", tmp_path, "--timeout", "0.5", "--jobs", "2"]
    script = (
        "import sys; sys.modules['torch'] = None; from lemmata.cli.main import main; exit(main())"
    )
    command = [sys.executable, "-c", script, "verify", tmp_path / "rows.jsonl", *options]
    finished = subprocess.run(command, capture_output=True, text=True)
    results = list(map(json.loads, finished.stdout.splitlines()))
    assert [(each["name"], each["valid"], each["status"]) for each in results] == [
        ("slow", False, "timeout"),
        ("good", True, "valid"),
        ("bad", False, "invalid"),
        ("none", False, "invalid"),
        ("lost", None, "error"),
    ]
    assert finished.returncode == 1 and results[0]["seconds"] >= 0.5 and results[1]["error"] is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [("", "no row"), ('{"formal_statement": "True"}', "no `proof`"), ("\n{oops", "-:2:2: ")],
)
def test_the_command_names_bad_input(text, reason):
    finished = lemmata("verify", "-", input=text)
    assert finished.returncode == 2 and reason in finished.stderr and not finished.stdout
