"""Which declaration of a problem's text is the one to prove."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.envs.lean.text import without_comments
from lemmata.rl.declarations import COMMAND, GAP, declarations, has_proof, proof_starts

# Wherever it stands, so that no layout hides a declaration. `instance` is an attribute too.
_KEYWORD = re.compile(
    r"(?<![\w.'`])(?<!deriving )"
    r"(?P<keyword>theorem|lemma|def|abbrev|example|instance(?![^[:]*\])|axiom|opaque)"
    r"(?![\w.'!?])(?:\s+(?P<name>[^\s(\[{:⦃]+(?<!\.)))?"
)
_LINE_BREAK = re.compile("\n")
_UNPROVED = re.compile(rf"{GAP.pattern}|\b(?:proof|theorem)_wanted\b")
_THEOREMS = ("theorem", "lemma")
_CLAIMS = (*_THEOREMS, "example")
# They cannot be posed, though a row may mean them.
_ASSUMPTIONS = ("axiom", "opaque")


class _Candidate(NamedTuple):
    start: int
    end: int
    keyword: str
    name: str | None
    is_finished: bool

    def __str__(self) -> str:
        return f"`{self.name or self.keyword}`"

    def is_called(self, name: str) -> bool:
        """With or without a namespace."""
        shorter, longer = sorted((f".{self.name}", f".{name}"), key=len)
        return self.name is not None and longer.endswith(shorter)


def posed_span(text: str, name: str) -> tuple[int, int]:
    """Unfinished declarations come first, then the one called `name`, then the last.

    A wrong guess would pay for the proof of a helper, so signs that disagree are an error.
    """
    stated = list(_candidates(text))
    found = [each for each in stated if each.keyword not in _ASSUMPTIONS]
    if not found:
        return 0, len(text)
    unfinished = [each for each in found if not each.is_finished]
    named = [each for each in found if each.is_called(name)]
    likeliest = [each for each in unfinished if each in named] or unfinished or named or found
    chosen = ([each for each in likeliest if each.name == name] or likeliest)[-1]
    place = stated.index(chosen)
    earlier = [each for each in stated[:place] if each.keyword in _CLAIMS]
    later = [str(each) for each in stated[place + 1 :] if _is_rival(each, chosen)]
    dropped = without_comments(text[chosen.end :], or_literals=True)
    if chosen.keyword not in _CLAIMS and "#guard" in dropped:
        later.append("`#guard`")
    if chosen.is_finished and not named and (gap := _UNPROVED.search(dropped)):
        later.append(f"`{gap[0]}`")
    if named and chosen not in named:
        doubt = f"{named[-1]} has the problem's name, but {chosen} is unfinished"
    elif later and not (named and chosen.keyword in _THEOREMS):
        doubt = f"{chosen} seems to be meant, but {later[-1]} follows it"
    elif earlier and not unfinished and not named:
        doubt = f"of {earlier[-1]} and {chosen}, none is unfinished or has the problem's name"
    elif chosen.keyword not in _CLAIMS and not unfinished and not named:
        doubt = f"{chosen} is a finished definition, and does not have the problem's name"
    else:
        return chosen.start, chosen.end
    raise InputError(f"it is unclear which declaration to prove: {doubt}")


def _is_rival(later: _Candidate, chosen: _Candidate) -> bool:
    """Any term answers a definition, so all that is said of it afterwards would go unproved."""
    return chosen.keyword not in _CLAIMS or later.keyword in (*_THEOREMS, *_ASSUMPTIONS)


def _candidates(text: str) -> Iterator[_Candidate]:
    bare = without_comments(text, or_literals=True)
    heads = {each.keyword_start: each.start for each in declarations(text)}
    marks = list(_KEYWORD.finditer(bare))
    # If two share a line, Lean gets both and refuses them.
    starts = [heads.get(each.start(), bare.rfind("\n", 0, each.start()) + 1) for each in marks]
    for mark, start in zip(marks, starts, strict=True):
        limit = next((each - 1 for each in starts if each > mark.end()), len(text))
        # A line of the statement may look like a command, and without it the rest says less.
        proof = [place for place in proof_starts(bare[:limit], mark.end()) if bare[place] == ":"]
        lines = _LINE_BREAK.finditer(bare, proof[0] if proof else mark.end(), limit)
        breaks = (line.start() for line in lines)
        end = next((place for place in breaks if COMMAND.match(bare, place + 1)), limit)
        name = mark["name"] and text[mark.start("name") : mark.end()].strip("«»")
        yield _Candidate(start, end, mark["keyword"], name, has_proof(bare[mark.end() : end]))
