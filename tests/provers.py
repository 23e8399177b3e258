"""Asking Lean and Coq about an exported file. An exit status of 0 alone proves nothing."""

import re
import subprocess

from conftest import program

from lemmata._peano import export_text
from lemmata.logic.export import Declaration, coq_file, exported_file, lean_file

PROVERS = ("lean", "coq")
STANDARD_AXIOMS = {
    "lean": {"propext", "Classical.choice", "Quot.sound"},
    "coq": {"Classical_Prop.classic", "Description.constructive_definite_description"},
}


def exported(prover, source):
    declarations = [Declaration(*each) for each in export_text(source, prover == "lean")]
    return declarations, (lean_file if prover == "lean" else coq_file)(declarations)


def compile_with(prover, text, folder):
    path = folder / ("Export.lean" if prover == "lean" else "Export.v")
    path.write_text(text)
    command = program("lean", "Lean 4") if prover == "lean" else program("coqc", "Coq")
    return subprocess.run([command, path.name], cwd=folder, capture_output=True, text=True)


def exported_program(prover, source, folder):
    (folder / "program.p").write_text(source)
    return exported_file(folder / "program.p", prover == "lean")


def audit(prover, text, folder):
    """The file compiles. Gives how many theorems it audits, and the axioms that they rest on."""
    finished = compile_with(prover, text, folder)
    said = finished.stdout + finished.stderr
    assert finished.returncode == 0 and not re.search("(warning|error):", said.lower()), said[:2000]
    if prover == "lean":
        audits = len(re.findall(r"^'Peano\.\w+' (depends on|does not depend)", said, re.M))
        lists = " ".join(re.findall(r"axioms: \[([^]]*)\]", said))
        return audits, {name.removeprefix("Peano.") for name in re.findall(r"[\w.]+", lists)}
    audits = len(re.findall(r"^(Axioms:|Closed under the global context)$", said, re.M))
    return audits, set(re.findall(r"^(?!Axioms:$|Closed under)(\S+)", said, re.M))


def assert_accepted(prover, source, folder):
    """Every theorem is there, and rests on the theory's assumptions alone. Gives their number."""
    declarations, text = exported(prover, source)
    audits, used = audit(prover, text, folder)
    assert used <= {each.name for each in declarations if each.role == "assumed"}
    assert audits == sum(each.role == "proved" for each in declarations)
    return audits
