"""Where a text seems to state theorems, for work that comes before Lean or without it."""

import re
from typing import NamedTuple

from lemmata.envs.lean.text import without_comments

# From the start of the line to the end of the name.
_HEAD = re.compile(
    r"^[ ]*(?:(?:open|set_option)[ ][^\n]*?[ ]in[ ]+)?"
    r"(?:@\[(?:[^][@]|@(?!\[)|\[[^][]*\])*+\]\s*+)?"
    r"(?:(?:private|protected|public|noncomputable|nonrec)[ ]+)*"
    r"(?P<keyword>theorem|lemma|def|abbrev|instance|example)(?![\w.'])"
    r"(?:\s+(?P<name>[^\s(\[{:⦃]+(?<!\.)))?(?=[^\n]*[:(\[{⦃]|[ ]*$)",
    re.MULTILINE,
)
# Lines that no proof has. `open` and `set_option` begin tactics too, which end in `in`.
COMMAND = re.compile(
    r"[ ]*(?:#(?:check|print|eval|reduce|exit|guard|synth|lint|simp|norm_num|find|help|time|count_)"
    r"|@\[|(?:open|set_option)[ ](?!.*\bin\b)|(?:end|section|namespace|mutual|import|variable"
    r"|universe|attribute|axiom|theorem|lemma|def|abbrev|instance|example|structure|class|inductive"
    r"|private|protected|noncomputable)(?![\w.'!?])(?![ ]*:=))"
)
# What stands for a part that is left out.
GAP = re.compile(r"\b(?:sorry|admit)\b|(?<!\S)(?:\.\.\.|…)(?!\S)")
_STATEMENT_MARK = re.compile(
    r"[(\[{⟨⦃]|[)\]}⟩⦄]|:=|\b(?:(?:let|have)I?|where)\b|^[ ]*\|.*=>", re.MULTILINE
)


class Declaration(NamedTuple):
    start: int
    keyword_start: int
    # Of its name.
    end: int
    keyword: str
    name: str | None


def declarations(text: str) -> list[Declaration]:
    return [
        Declaration(
            each.start(),
            each.start("keyword"),
            each.end(),
            each["keyword"],
            each["name"] and text[each.start("name") : each.end()],
        )
        for each in _HEAD.finditer(without_comments(text, or_literals=True))
    ]


def proof_starts(bare: str, position: int) -> list[int]:
    """In a text without comments. A statement may hold `:=`: in brackets, or for a `let`."""
    starts: list[int] = []
    depth = bindings = 0
    for mark in _STATEMENT_MARK.finditer(bare, position):
        token = mark[0]
        depth += (token in "([{⟨⦃") - (token in ")]}⟩⦄")
        if depth == 0 and token == ":=":
            if not bindings:
                return [mark.start(), *starts]
            bindings -= 1
        elif depth == 0 and token == "where":
            return [mark.start(), *starts]
        elif depth == 0 and token.endswith("=>"):
            starts = starts or [mark.start()]
        elif depth == 0:
            bindings += token.isalpha()
    return starts


def has_proof(bare: str) -> bool:
    """Whether a declaration, from after its name, seems to have a whole one."""
    proof = bare[starts[0] :] if (starts := proof_starts(bare, 0)) else ""
    return proof.removeprefix(":=").strip() not in ("", "by") and not GAP.search(proof)
