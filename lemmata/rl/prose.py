"""Telling code from prose where no fence does."""

import itertools
import re

from lemmata.envs.lean.text import lines_of

_PROSE = re.compile(
    r"""[ ]*(?:
        \#+[ ] | \*\* | >[ ] | -{3,}$ | \$\$ | (?:\d+[.)]|[-*])[ ]+(?:[A-Z][a-z]*[ ]|\*\*|`)
      | (?:QED|Q\.E\.D\.|∎)\s*$
      | [A-Z][a-z']*(?:[,!:]|\.\s*$|[ ].*[.:!?]\s*$|(?:[ ].*[a-z]{2})?[ ][a-z']{2,}\b)
      | (?:OK|[A-Z][a-z]{2,})\s*$
      | .*[^\W\d_]{2}[ ][^\W\d_]+[ ].*[\w)`$*][.:]\s*$
      | .*(?:[。：]\s*$|[\u0400-\u1cff\u3040-\ud7af]{3})
    )""",  # noqa: RUF001
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?:[\w)`$*][.:!?]|[。：])\s*$")  # noqa: RUF001
_LABEL = re.compile(r"[\s*]*[A-Z][a-z ]*[a-z]\**:\**[ ]+(?=\S)")


def has_code(text: str) -> bool:
    return any(bare and bare.strip() for _, bare in _labelled(text))


def unfenced(text: str) -> list[str]:
    """The whole comes last, as the likeliest: no rule tells all code from prose."""
    if not text.strip():
        return []
    lines = _labelled(text)
    if all(bare is not None for _, bare in lines) and "`" not in text:
        return [text]
    # A sentence may be wrapped in any way, but then its paragraph is all prose.
    paragraphs = [list(each) for _, each in itertools.groupby(lines, lambda e: bool(e[0].strip()))]
    coarse = [
        (line, None if each[0][1] is None else bare) for each in paragraphs for line, bare in each
    ]
    runs = list(dict.fromkeys(_runs(lines)[::-1] + _runs(coarse)[::-1]))[::-1]
    quoted = [] if runs else re.findall(r"`([^`]+)`", text)[-3:]
    label = _LABEL.match(text)
    return [*([text[label.end() :]] if label else []), *quoted, *runs, text]


def _runs(lines: list[tuple[str, str | None]]) -> list[str]:
    runs = (
        "\n".join(line for line, _ in run)
        for is_code, run in itertools.groupby(lines, lambda each: each[1] is not None)
        if is_code
    )
    return [run for run in runs if run.strip() and not re.fullmatch(r"\s*`[^`]+`\.?\s*", run)]


def _labelled(text: str) -> list[tuple[str, str | None]]:
    """Each line, with its code, or None if it is prose."""
    lines: list[tuple[str, str | None]] = []
    # Of the code's first line, if the line before is code.
    margin: int | None = None
    is_in_sentence = False
    for line, bare in lines_of(text):
        indent = len(bare) - len(bare.lstrip())
        continues_code = margin is not None and indent > margin
        is_prose = bool(bare.strip()) and not continues_code and bool(_PROSE.match(bare[:500]))
        if is_in_sentence and bare.strip():
            is_prose = is_prose or bool(re.match(r"[ ]*[^\W\d_]+,?[ ]\S+[ ][^:=⊢\[]*$", bare))
            is_prose = is_prose or bool(_SENTENCE_END.search(bare))
        is_in_sentence = (
            is_prose and not _SENTENCE_END.search(bare) and bare.lstrip()[0] not in "#*"
        )
        if is_prose:
            margin = None
        elif bare.strip() and not continues_code:
            margin = indent
        lines.append((line, None if is_prose else bare))
    return lines
