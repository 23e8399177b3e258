"""The verifier's processes: their sandbox and limits, and the ways to call them."""

import asyncio
import json
import socket
import subprocess
import sys

import psutil
import pytest
from conftest import cold_lemmata, program, wait_until

from lemmata import InputError
from lemmata.rl import LeanProblem, ProofReward, Verifier, load_problems

pytestmark = pytest.mark.slow

SIGNATURE = "theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p"
SWAP = LeanProblem("swap", f"{SIGNATURE} := by")
FALSE = LeanProblem("t", "theorem t : 1 = 2 := by")
WHOLE = f"{SIGNATURE} := by\n  exact h.symm"


@pytest.fixture(scope="module")
def verifier():
    program("lean", "Lean 4")
    with Verifier(jobs=2) as shared:
        yield shared


def servers():
    return {
        each for each in psutil.Process().children(recursive=True) if "lean-server" in each.name()
    }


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


@pytest.mark.parametrize(
    "answer",
    [
        "set_option maxRecDepth 2 in exact?",
        "set_option maxRecDepth 2\ntheorem t : 1 = 2 := by exact?",
    ],
)
def test_one_proof_cannot_hinder_the_next(verifier, answer):
    known = LeanProblem("t", "theorem t (p : Nat → Prop) : (¬ ∃ x, p x) ↔ ∀ x, ¬ p x")
    with Verifier(jobs=1) as fresh:
        assert fresh.verify(FALSE, answer).status == "invalid"
        assert fresh.verify(known, "exact?").valid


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
    finished = cold_lemmata("verify", "-", input=text)
    assert finished.returncode == 2 and reason in finished.stderr and not finished.stdout
