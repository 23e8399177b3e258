"""When a file needs its own module name.

A process keeps the name that it starts with, and a new one must load its imports again. So a file
runs as `Top`, in any warm process, for as long as nothing could tell the difference.
"""

import re
from functools import lru_cache

from lemmata.envs.coq.document import Document
from lemmata.envs.problem import Problem

_SHARED_NAME = "Top"
_PLAIN_NAME = re.compile(r"[A-Za-z][\w']*", re.ASCII)


def mentions_module(problem: Problem, text: str) -> bool:
    """Whether the text may hold a name that is qualified by either of the file's two."""
    return _qualifier(_own_name(problem)).search(text) is not None


def source_needs_name(problem: Problem) -> bool:
    is_in_axioms = any(mentions_module(problem, each) for each in problem.axioms)
    return is_in_axioms or _file_needs_name(_own_name(problem), problem.source)


def document_needs_name(problem: Problem, document: Document) -> bool:
    """A library's name may clash with the module's, and a plugin may compute names."""
    loaded = document.loaded
    return (
        document.client.module != [_SHARED_NAME]
        or not loaded.name_parts.isdisjoint((_SHARED_NAME, _own_name(problem)))
        or loaded.can_compute_names
    )


@lru_cache(maxsize=32)
def _file_needs_name(name: str, source: str) -> bool:
    """Coq itself must judge an unusual name, and `Load` runs a text that is not seen here."""
    is_plain = _PLAIN_NAME.fullmatch(name) and not re.search(r"Load\b", source)
    return not is_plain or _qualifier(name).search(source) is not None


def _own_name(problem: Problem) -> str:
    return problem.file.stem if problem.file else _SHARED_NAME


@lru_cache(maxsize=256)
def _qualifier(name: str) -> re.Pattern[str]:
    # Coq allows blanks and comments before a name's period.
    return re.compile(rf"(?:{_SHARED_NAME}|{re.escape(name)})\s*(?:\.\S|\(\*)")
