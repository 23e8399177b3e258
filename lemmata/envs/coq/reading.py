"""A file's true sentences, running no more of it than is needed to know them."""

import contextlib
import re
from collections.abc import Callable, Sequence

from lemmata._peano import InputError
from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient
from lemmata.envs.coq.document import Document
from lemmata.envs.coq.sentences import Piece, split_source
from lemmata.envs.problem import Problem
from lemmata.envs.process import Countdown

_IMPORTING = re.compile(r"\b(?:Require|Import|Export|Include|Load)\b|<\+")
_NOTATION = re.compile(r"\b(?:Notation|Infix)\b")
_STRING = re.compile(r'"([^"]*)"')
_CUSTOM_ENTRY = re.compile(r"custom:([\w']+)")


def read_sentences(
    file: Problem, document_for: Callable[[Sequence[Piece]], Document], clock: Countdown
) -> list[Piece]:
    """Each piece is a sentence, unless a notation has a symbol that ends in a period.

    Then Coq runs the file. Past a sentence that Coq refuses, the pieces are all that is known.
    """
    pieces, document = split_source(file.source), None
    with contextlib.suppress(InputError):
        is_doubtful = any(map(_declares_period, pieces))
        imports = {n + 1 for n, each in enumerate(pieces) if _IMPORTING.search(each.bare)}
        for end in sorted(end for end in imports if end + 1 not in imports):
            if not is_doubtful:
                document = document_for(pieces[:end])
                document.go_to(file, pieces[:end], clock)
                is_doubtful = _grammar_has_period(document.client, clock)
        if is_doubtful:
            document = document_for(pieces)
            document.go_to(file, pieces, clock)
    return document.sentences(pieces) if document else pieces


def _declares_period(piece: Piece) -> bool:
    return _NOTATION.search(piece.bare) is not None and _has_period(piece.code)


def _grammar_has_period(client: CoqClient, clock: Countdown) -> bool:
    commands, asked = {"Print Grammar constr.", "Print Grammar tactic."}, set[str]()
    while unasked := commands - asked:
        asked.add(command := unasked.pop())
        try:
            grammar = "\n".join(client.query(command, clock.left()))
        except Rejected as error:
            if error.timed_out:
                raise
            # Without the prelude there may be no tactics yet.
            continue
        if _has_period(grammar):
            return True
        commands |= {f"Print Custom Grammar {name}." for name in _CUSTOM_ENTRY.findall(grammar)}
    return False


def _has_period(rules: str) -> bool:
    symbols = (each.strip("'") for text in _STRING.findall(rules) for each in text.split())
    return any(each.endswith(".") and each != ".." for each in symbols)
