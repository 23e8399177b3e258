"""Ranking the visible theorems and definitions with BM25."""

import logging
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from lemmata.envs.settings import Retrieval

# A word, or a run of symbols such as `++`. Brackets and separators say nothing.
_TOKEN = re.compile(r"[^\W_]+|[^\w\s()\[\]{},.:']+")


class Candidate(NamedTuple):
    name: str
    is_theorem: bool
    is_local: bool
    # What it is ranked by, along with its name.
    text: str

    @property
    def kind(self) -> Literal["theorem", "definition"]:
        return "theorem" if self.is_theorem else "definition"


class Index:
    """What one problem can see."""

    def __init__(self, candidates: Sequence[Candidate], options: Retrieval) -> None:
        self.options = options
        wanted = (
            each
            for each in candidates
            if (each.is_local or not options.local_only)
            and (each.is_theorem or options.definitions)
        )
        self._candidates = sorted(wanted, key=lambda each: not each.is_local)
        self._bm25 = None
        if options.ranked and self._candidates:
            import bm25s  # type: ignore[import-untyped]

            # It sets its own level to DEBUG, which would flood a program that logs.
            logging.getLogger("bm25s").setLevel(logging.NOTSET)
            self._bm25 = bm25s.BM25()
            corpus = [_tokens(f"{each.name} {each.text}") or ["_"] for each in self._candidates]
            self._bm25.index(corpus, show_progress=False)

    def best(self, query: str) -> list[tuple[Candidate, float | None]]:
        if self._bm25 is None:
            return [(each, None) for each in self._candidates[: self.options.limit]]
        scores = self._bm25.get_scores(list(dict.fromkeys(_tokens(query))) or ["_"])
        order = (-scores).argsort(kind="stable")[: self.options.limit]
        return [(self._candidates[place], float(scores[place])) for place in order if scores[place]]


def _tokens(text: str) -> list[str]:
    return [token for word in text.split() for token in _word_tokens(word)]


@lru_cache(maxsize=1 << 16)
def _word_tokens(word: str) -> list[str]:
    return _TOKEN.findall(word.lower())
