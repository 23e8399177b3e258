"""Peano files as Lean 4 or Coq files.

Those written here use no library and no automation. The engine writes those that define datatypes
or functions.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lemmata._peano import export_file

LEAN_OPENING = """\
set_option autoImplicit false
set_option linter.all false
set_option maxRecDepth 1000000
set_option maxHeartbeats 0
noncomputable section
namespace Peano
"""


class Declaration(NamedTuple):
    """`name`, `type` and `value` are in the target's syntax."""

    original: str
    name: str
    role: str
    is_proof: bool
    type: str
    value: str | None


def exported_file(path: Path, to_lean: bool) -> str:
    exported = export_file(path, to_lean)
    if isinstance(exported, str):
        return exported
    return (lean_file if to_lean else coq_file)([Declaration(*each) for each in exported])


def lean_declaration(declaration: Declaration) -> str:
    original, name, role, is_proof, type_, value = declaration
    note = "" if name == original else f"-- {original}\n"
    if role == "open":
        return f"{note}theorem {name} : {type_} :=\n  sorry\n"
    if value is None:
        return f"{note}axiom {name} : {type_}\n"
    return f"{note}{'theorem' if is_proof else 'def'} {name} : {type_} :=\n  {value}\n"


def lean_file(declarations: Sequence[Declaration]) -> str:
    audits = [f"#print axioms {each.name}\n" for each in declarations if each.role == "proved"]
    body = "".join(map(lean_declaration, declarations))
    return "\n".join([LEAN_OPENING, body, "".join(audits), "end Peano\n"])


def coq_file(declarations: Sequence[Declaration]) -> str:
    audits = [f"Print Assumptions {each.name}.\n" for each in declarations if each.role == "proved"]
    return "\n".join(["".join(map(_coq_declaration, declarations)), "".join(audits)])


def _coq_declaration(declaration: Declaration) -> str:
    original, name, role, is_proof, type_, value = declaration
    # Names hold no brackets or double quotes, so one between blanks cannot end the comment.
    note = "" if name == original else f"(* {original} *)\n"
    if role == "open":
        return f"{note}Theorem {name} : {type_}.\nProof. Admitted.\n"
    if value is None:
        return f"{note}{'Axiom' if is_proof else 'Parameter'} {name} : {type_}.\n"
    if role == "defined":
        return f"{note}Definition {name} : {type_} :=\n  {value}.\n"
    return f"{note}Theorem {name} : {type_}.\nProof. exact ({value}). Qed.\n"
