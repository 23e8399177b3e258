"""A fresh Lake project that requires the package from git: the tactic, and `solve` with imports."""

import json
import shutil
import subprocess
from contextlib import suppress

import psutil
import pytest
from conftest import ROOT, program, wait_until
from lean_files import REVERSE, assert_lean_agrees, written

from lemmata import solve

pytestmark = pytest.mark.slow
# True, for no reason that an induction would find.
HARD = """
def walk : Nat → Nat → Nat
  | 0, n => n
  | fuel + 1, n => walk fuel (if n % 2 = 0 then n / 2 else 3 * n + 1)
example (n : Nat) : walk (2 ^ n + 200) (n % 100 + 1) < 5 := by """


def lake(project, *arguments):
    return subprocess.run(["lake", *arguments], cwd=project, capture_output=True, text=True)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    program("lake", "Lean 4")
    origin, project = tmp_path_factory.mktemp("origin"), tmp_path_factory.mktemp("project")
    for folder in ("lean", "lemmata/envs/lean/server"):
        shutil.copytree(ROOT / folder, origin / folder, ignore=shutil.ignore_patterns(".lake"))
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "Package"]):
        subprocess.run([*git, *step], check=True)
    required = f'name = "lemmata"\ngit = "{origin.as_uri()}"\nrev = "main"\nsubDir = "lean"'
    lakefile = f'name = "demo"\n[[require]]\n{required}\n[[lean_lib]]\nname = "Demo"\n'
    (project / "lakefile.toml").write_text(lakefile)
    law = "theorem rev_snoc (xs : List α) (a : α) : rev (xs ++ [a]) = a :: rev xs := by\n"
    unproved = "@[simp] theorem rev_rev (xs : List α) : rev (rev xs) = xs := sorry\n"
    written(project, f"{REVERSE}{law}  induction xs <;> simp_all [rev]\n{unproved}", "Demo.lean")
    built = lake(project, "build", "Demo", "Lemmata")
    assert built.returncode == 0, built.stdout + built.stderr
    return project


def test_the_tactic_offers_a_proof_that_needs_only_lean(project):
    rest = """
def onto : List α → List α → List α
  | [], done => done
  | x :: xs, done => onto xs (x :: done)
theorem onto_nil (xs : List α) : onto xs [] = rev xs := by
  lemmata? (timeout := 100)
"""
    deaf = project / "deaf"
    deaf.write_text("#!/bin/sh\nexec <&-\necho noise; echo {}; echo no such module >&2\n")
    deaf.chmod(0o755)
    others = f"""
example (xs : List Nat) : rev xs = xs := by lemmata?
set_option lemmata.command "no-such-program" in
example : True := by lemmata?
set_option lemmata.command "{deaf}" in
example : True := by lemmata?
{HARD}lemmata? (timeout := 1)
"""
    written(project, f"import Demo\nimport Lemmata\n{rest}{others}", "Use.lean")
    said = lake(project, "env", "lean", "--json", "Use.lean").stdout.splitlines()
    offer, false, missing, ended, stuck = (json.loads(line)["data"] for line in said)
    assert "counterexample:\n  xs := [" in false
    assert "Is Lemmata installed" in missing
    assert "ended early" in ended and "no such module" in ended
    assert "no proof in 1 s\nstuck at (n" in stuck
    assert offer.startswith("Try this:") and "have " in offer
    proof = offer.partition("[apply] ")[2]
    assert proof.count("\n") == 2
    pasted = "import Demo\n" + rest.replace("lemmata? (timeout := 100)", proof)
    assert_lean_agrees(pasted.encode(), ["onto_nil"], ["lake", "env", "lean"], project)


def test_solve_uses_the_projects_definitions_and_theorems(project):
    text = "import Demo\ntheorem twice (xs : List α) : rev (rev xs) = xs := by sorry\n"
    [solution] = solve(written(project, text, "Twice.lean"))
    assert "rev_snoc, -rev_rev" in solution.proof[-1] and not solution.lemmas


def test_an_edit_in_the_editor_stops_the_search(project):
    def send(method, parameters, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more})
        editor.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        editor.stdin.flush()

    def searches():
        # Lake starts processes that end at once.
        with suppress(psutil.NoSuchProcess):
            family = psutil.Process(editor.pid).children(recursive=True)
            return [each for each in family if each.name() == "lemmata"]

    file = {"uri": (project / "Edited.lean").as_uri(), "version": 1}
    text = f"import Lemmata\n{HARD}"
    editor = subprocess.Popen(
        ["lake", "serve"], cwd=project, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    )
    try:
        send("initialize", {"capabilities": {}}, id=0)
        send("initialized", {})
        opened = {"languageId": "lean", "text": f"{text}lemmata? (timeout := 1000)"}
        send("textDocument/didOpen", {"textDocument": file | opened})
        [search] = wait_until(searches)
        change = {"contentChanges": [{"text": f"{text}sorry"}]}
        send("textDocument/didChange", {"textDocument": file | {"version": 2}, **change})
        wait_until(lambda: not search.is_running(), 30)
        assert editor.poll() is None
    finally:
        for each in [*psutil.Process(editor.pid).children(recursive=True), editor]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        editor.wait()
