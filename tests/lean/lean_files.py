"""What the tests of the Lean front share."""

import re
import subprocess

from conftest import program

from lemmata.aim.solve import Terms
from lemmata.lean.solve import solve_lean

STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
REVERSE = """\
def rev : List α → List α
  | [] => []
  | x :: xs => rev xs ++ [x]
"""


def written(folder, content, name="Input.lean"):
    program("lean", "Lean 4")
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def solved(folder, content):
    """Each theorem's solution by its name, and the file with the proofs."""
    solutions, edited = solve_lean(str(written(folder, content)), Terms(300))
    return {each.name: each for each in solutions}, edited.after


def assert_lean_agrees(content, proved, command=("lean",), folder=None):
    """A new `lean` takes the file, and these theorems rest on the standard axioms alone."""
    text = content + "".join(f"\n#print axioms {name}" for name in proved).encode()
    checked = subprocess.run([*command, "--stdin"], input=text, capture_output=True, cwd=folder)
    said = checked.stdout.decode()
    assert checked.returncode == 0, said
    found = re.findall(r"does not depend on any|depends on axioms: \[(.*?)\]", said, re.S)
    assert len(found) == len(proved)
    assert set(re.findall(r"[\w.]+", " ".join(found))) <= STANDARD_AXIOMS
