"""Names for variables and lemmas, by the habits of Lean's library."""

import re
from collections.abc import Collection, Iterator
from itertools import count

from lemmata.lean.problem import Problem
from lemmata.lean.statements import FALSE, TRUE, Claim, arguments_of, head_of, subterms
from lemmata.logic.trees import Tree, is_variable, leaves

_LETTERS = {
    "List": "xs ys zs ws",
    "Nat": "n m k l",
    "int": "i j k",
    "bool": "b c",
    "": "a b c d",
    "Option": "o",
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_OPERATORS = {"+": "add", "*": "mul", "<=": "le", "0": "zero", "1": "one", "not": "not"}
_MOST_WORDS = 3


def subscripted(stem: str, number: int) -> str:
    return stem + str(number).translate(_SUBSCRIPTS)


def variable_names(problem: Problem, claim: Claim, avoided: Collection[str]) -> dict[str, str]:
    """For each of the engine's variables, a name in Lean."""
    names: dict[str, str] = {}
    for variable, sort in claim.all_variables().items():
        taken = {*avoided, *names.values()}
        names[variable] = next(it for it in _wishes(problem, sort) if it not in taken)
    return names


def _wishes(problem: Problem, sort: Tree) -> Iterator[str]:
    if isinstance(sort, str):
        head = problem.sort[sort].head if sort in problem.sort else sort
        initial = head.rpartition(".")[2][:1].lower()
        letters = _LETTERS.get(head, initial if initial.isascii() and initial.isalpha() else "x")
    else:
        letters = "p q" if [*leaves(sort)][-1] == "bool" else "f g"
    yield from letters.split()
    yield from (subscripted(letters.split()[0], number) for number in count(1))


def lemma_names(problem: Problem, claim: Claim) -> Iterator[str]:
    """The best first, and without end."""
    stem, left, right = (
        _stem(problem, claim),
        _words(problem, claim.left),
        _words(problem, claim.right),
    )
    conditions = [_fact(problem, each) for each in claim.hypotheses]
    suffix = "".join(f"_of_{each}" for each in dict.fromkeys(conditions[:2]) if each != stem)
    yield stem + suffix
    if right and left != right and claim.right not in (TRUE, FALSE):
        yield (stem := f"{stem}_eq_{'_'.join(right[:2])}") + suffix
    yield f"{stem}{suffix}'"
    yield from (f"{stem}{suffix}_{number}" for number in count(2))


def _stem(problem: Problem, claim: Claim) -> str:
    words, left, right = _words(problem, claim.left), claim.left, claim.right
    if law := _algebraic(claim):
        return f"{words[0]}_{law}"
    if right in (TRUE, FALSE) or not words:
        return _fact(problem, claim)
    if len(words) == 1:
        others = [word for word in _words(problem, right) if word != words[0]]
        return "_".join([*words, "eq", *others[:1]])
    is_doubled = words == _words(problem, right) and head_of(left) != head_of(right)
    return "_".join([*words[:_MOST_WORDS], *(["comm"] if is_doubled else [])])


def _fact(problem: Problem, claim: Claim) -> str:
    if (claim.left, claim.right) == (TRUE, FALSE):
        return "false"
    words = _words(problem, claim.left)[:_MOST_WORDS] or ["eq"]
    if words[0] == "le" and len(words) > 1:
        first, second = (_words(problem, side)[:2] for side in arguments_of(claim.left))
        words = [*first, "le", *second]
    return "_".join(["not", *words] if claim.right == FALSE else words)


def _algebraic(claim: Claim) -> str | None:
    left, right = claim.left, claim.right
    if len(set(claim.symbols()) - {TRUE}) != 1 or len(arguments_of(left)) != 2:
        return None
    ours, theirs = ([it for it in leaves(side) if is_variable(it)] for side in (left, right))
    if right == TRUE:
        return {0: "refl", 2: "trans"}.get(len(claim.hypotheses))
    if sorted(ours) != sorted(theirs):
        return None
    return "assoc" if ours == theirs else "comm" if len(ours) == 2 else "left_comm"


def _words(problem: Problem, term: Tree) -> list[str]:
    words = []
    for part in subterms(term):
        symbol = problem.symbol.get(head := head_of(part))
        word = _OPERATORS.get(head) or (symbol.word if symbol else "")
        if word == "succ" and head_of(arguments_of(part)[0] if part != head else "") == "zero":
            word = "one"
        if re.fullmatch(r"[^\W\d][\w'?!]*", word):
            words.append(word[0].lower() + word[1:] if word[1:2].islower() else word)
    return [it for it, before in zip(words, ["", *words], strict=False) if before != "one"]
