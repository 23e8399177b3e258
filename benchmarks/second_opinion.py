"""Exporting a Peano file of proofs, and asking Lean or Coq whether they hold."""

import re
import subprocess
import tempfile
from pathlib import Path

from contestants import LEMMATA

COMMANDS = {"lean": ["lean", "Export.lean"], "coq": ["coqc", "Export.v"]}
_SECONDS = 600
_STANDARD_AXIOMS = {
    "lean": {"propext", "choice", "sound"},
    "coq": {"classic", "constructive_definite_description", "functional_extensionality_dep"},
}


def objection(prover: str, proofs: Path) -> str | None:
    """None if the prover accepts the file, and its theorems rest on standard axioms alone."""
    exported = subprocess.run([*LEMMATA, "export", "--to", prover, proofs], capture_output=True)
    if exported.returncode:
        return exported.stderr.decode(errors="replace")
    command = COMMANDS[prover]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, command[-1]).write_bytes(exported.stdout)
        try:
            checked = subprocess.run(command, cwd=folder, capture_output=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            return f"no answer in {_SECONDS} s"
    said = (checked.stdout + checked.stderr).decode(errors="replace")
    if checked.returncode:
        return said or f"exit status {checked.returncode}"
    if not re.search("depends? on (any )?axioms|^Axioms:|^Closed under", said, re.M):
        return "the file has no theorem"
    if prover == "lean":
        axioms = re.findall(r"[^\s,]+", ",".join(re.findall(r"axioms: \[([^]]*)\]", said)))
    else:
        axioms = re.findall(r"^(?!Axioms:$|Closed under)(\S+)", checked.stdout.decode(), re.M)
    others = {name for name in axioms if not _is_standard(prover, name)}
    return f"it rests on {', '.join(sorted(others))}" if others else None


def _is_standard(prover: str, name: str) -> bool:
    return not name.startswith("Peano.") and name.rpartition(".")[2] in _STANDARD_AXIOMS[prover]
