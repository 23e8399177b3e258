"""The equations of what Lean's automation cannot unfold: inductive predicates, and the notation of
the user's instances. Stated as lemmas, they serve as a definition's equations do."""

from lemmata._peano import InputError
from lemmata.lean.problem import Symbol
from lemmata.lean.statements import Claim, claim_of
from lemmata.lean.translation import Translation
from lemmata.logic.trees import text_of

# More lemmas than a person would keep for one symbol.
_MOST_CASES = 8


def unfolding_claims(translation: Translation, symbol: Symbol) -> list[Claim]:
    """Empty unless all its cases can be stated."""
    branches = translation.branches.get(symbol.name, [])
    if len(branches) > _MOST_CASES or any(each.guards for each in branches):
        return []
    calls = ((symbol.name, *it.patterns) if it.patterns else symbol.name for it in branches)
    equations = (("=", call, it.value) for call, it in zip(calls, branches, strict=True))
    try:
        return [claim_of(translation.theory.canonical(text_of(each))) for each in equations]
    except InputError:
        return []
