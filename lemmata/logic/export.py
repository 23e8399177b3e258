"""Peano files as Lean 4 or Coq files, which use no library and no automation."""

from collections.abc import Sequence
from typing import NamedTuple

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


def lean_declaration(declaration: Declaration) -> str:
    original, name, _, is_proof, type_, value = declaration
    note = "" if name == original else f"-- {original}\n"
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
    if value is None:
        return f"{note}{'Axiom' if is_proof else 'Parameter'} {name} : {type_}.\n"
    if role == "defined":
        return f"{note}Definition {name} : {type_} :=\n  {value}.\n"
    return f"{note}Theorem {name} : {type_}.\nProof. exact ({value}). Qed.\n"
