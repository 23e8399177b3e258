"""The kernel's term for one theorem, and the rules that it uses, as the export writes them."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lemmata.lean.translation import Translation
from lemmata.logic.export import exported_file
from lemmata.logic.scripts import Theorem, theorem_text

# Before each of the problem's names, so that the export respells none, and none is a variable's.
MARK = "zz"
WORD = re.compile(r"(?<![\w.'])[A-Za-z][\w']*")
_CONNECTIVES = ("not", "and", "or")
_DECLARATION = re.compile(
    r"^theorem (?P<name>\S+)(?: \[Given'\S+\])*(?P<rest>.*(?:\n(?: |termination_by).*)*)"
    r"|^  (?P<given>\S+) : (?P<type>.*)\nexport Given",
    re.M,
)


@dataclass(frozen=True)
class Rule:
    statement: str
    # Of an induction along a recursion: its proof by `match`, and what that says falls.
    proof: str = ""
    measure: str = ""


@dataclass(frozen=True)
class Exported:
    statement: str
    term: str
    rules: dict[str, Rule]


def exported(translation: Translation, theorem: Theorem, cited: Mapping[str, str]) -> Exported:
    """`cited` has the statement of each theorem that the script names."""
    problem = translation.problem
    own = {name for name in (*problem.sort, *problem.symbol) if name.isalnum()}
    own -= {"div", "mod", "neg"}

    def marked(word: re.Match[str]) -> str:
        stem = word[0].removeprefix("some_").partition("_")[0]
        # Between functions, `and` is a keyword.
        is_keyword = word.string[: word.start()].endswith("} ")
        is_own = stem in own or word[0] in cited or (stem in _CONNECTIVES and not is_keyword)
        return MARK + word[0] if is_own else word[0]

    axioms = "".join(f"{name} : {statement}.\n" for name, statement in cited.items())
    goal = theorem_text(theorem._replace(name="goal"))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "literal.p")
        file.write_text(WORD.sub(marked, f"{translation.theory.source}\n{axioms}{goal}"), "utf-8")
        text = exported_file(file, to_lean=True)
    rules = {
        each["name"] or each["given"]: _rule(each["rest"]) if each["name"] else Rule(each["type"])
        for each in _DECLARATION.finditer(text)
    }
    whole = rules.pop("goal")
    return Exported(whole.statement, whole.proof, rules)


def _rule(text: str) -> Rule:
    header, _, rest = text.partition(" :=")
    proof, _, measure = rest.partition("termination_by")
    if header.startswith(" : "):
        return Rule(header.removeprefix(" : "), proof.strip())
    binders, _, conclusion = header.rpartition(" : ")
    return Rule(f"∀{binders}, {conclusion}", proof, measure)


def closing(text: str, start: int) -> int:
    """The place of the parenthesis that closes the one at `start`."""
    depth = 0
    for place in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[place], 0)
        if depth == 0:
            return place
    raise ValueError("a parenthesis is not closed")


def binders_of(statement: str) -> list[tuple[str, str]]:
    """The names and types that follow its first `∀`."""
    found, start = [], len("∀ ")
    while statement[start] == "(":
        end = closing(statement, start)
        name, _, kind = statement[start + 1 : end].partition(" : ")
        found.append((name, kind))
        start = end + 2 if statement[end + 1] == " " else end + 1
    return found
