"""The short laws that a textbook asks of any operation, such as idempotence and absorption."""

import contextlib
import itertools
import re

from lemmata._peano import InputError
from lemmata.logic.theory import Theory, declarations

# F and G are binary operations, U is a unary one, and E is a constant.
_SHAPES = [
    "(= (F 'a 'a) 'a)",
    "(= (F 'a (G 'a 'b)) 'a)",
    "(= (F E 'a) 'a)",
    "(= (F 'a E) 'a)",
    "(= (F E 'a) E)",
    "(= (F 'a E) E)",
    "(= (U (U 'a)) 'a)",
    "(= (U (F 'a 'b)) (G (U 'a) (U 'b)))",
    "(= (U (F 'a 'b)) (G (U 'b) (U 'a)))",
    "(= (F (U 'a) 'b) (U (F 'a 'b)))",
    "(= (F 'a (U 'b)) (U (F 'a 'b)))",
]
_PLACEHOLDER = re.compile(r"\b[FGUE]\b")
# Of each arity, for one sort. The statements grow with the cube of this.
_MAX_OPERATIONS = 6


def basic_laws(theory: Theory) -> list[str]:
    """True or not, for the operations on each sort."""
    declared = declarations(theory)
    laws = []
    for sort in (name for name, kind in declared if kind == "type"):
        binary, unary = f"[{sort} -> {sort} -> {sort}]", f"[{sort} -> {sort}]"
        names = {
            letter: [name for name, kind in declared if kind == wanted][-_MAX_OPERATIONS:]
            for letter, wanted in {"F": binary, "G": binary, "U": unary, "E": sort}.items()
        }
        for shape in _SHAPES:
            letters, form = (
                sorted(set(_PLACEHOLDER.findall(shape))),
                _PLACEHOLDER.sub(r"{\g<0>}", shape),
            )
            for chosen in itertools.product(*(names[letter] for letter in letters)):
                # The theory may have no `=` on the sort.
                with contextlib.suppress(InputError):
                    laws.append(
                        theory.canonical(form.format_map(dict(zip(letters, chosen, strict=True))))
                    )
    return laws
