"""Where a text seems to state theorems, for work that comes before Lean or without it."""

import re
from typing import NamedTuple

from lemmata.envs.lean.text import without_comments

# From the start of the line to the end of the name.
_HEAD = re.compile(
    r"^[ ]*(?:(?:open|set_option)[ ][^\n]*?[ ]in[ ]+)?(?:@\[[^]\n]*\][ ]*)?"
    r"(?:(?:private|protected|public|noncomputable|nonrec)[ ]+)*"
    r"(?P<keyword>theorem|lemma|def|abbrev|instance|example)(?![\w.'])"
    r"(?:\s+(?P<name>[^\s(\[{:⦃]+(?<!\.)))?(?=[^\n]*[:(\[{⦃]|[ ]*$)",
    re.MULTILINE,
)
# Lines that no proof has. `open` and `set_option` begin tactics too, which end in `in`.
COMMAND = re.compile(
    r"[ ]*(?:#[a-z]{2}|@\[|(?:open|set_option)[ ](?!.*\bin\b)|(?:end|section|namespace|mutual"
    r"|import|variable|universe|attribute|axiom|theorem|lemma|def|abbrev|instance|example|structure"
    r"|inductive|private|protected|noncomputable)(?![\w.'])(?![ ]*:=))"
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
