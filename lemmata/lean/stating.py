"""The engine's statements and terms as Lean writes them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import msgspec

from lemmata.lean.naming import subscripted, variable_names
from lemmata.lean.place import Lemma, Place, Tactics, Target, Verdict
from lemmata.lean.problem import Problem
from lemmata.lean.statements import TRUE, Claim, head_of, replaced
from lemmata.logic.trees import Tree, leaves


class _Displayed(msgspec.Struct):
    statics: tuple[tuple[str, str], ...]
    types: list[str]
    hypotheses: list[str]
    conclusion: str
    # Each with whether it is a proposition.
    terms: list[tuple[str, bool]]


def stated(place: Place, problem: Problem, claim: Claim) -> tuple[Lemma, dict[str, str]]:
    """A lemma without a name or a proof, and the names that it gives to the engine's variables."""
    claim = claim.in_order_of_occurrence()
    cited = [each.constant or "" for each in problem.symbols] + [it.name for it in problem.known]
    names = variable_names(problem, claim, {each.partition(".")[0] for each in cited})
    shown = _display(place, claim, names, [])
    typed = zip((names[variable] for variable, _ in claim.variables), shown.types, strict=True)
    binders = [
        f"({' '.join(variable for variable, _ in group)} : {text})"
        for text, group in groupby(typed, key=lambda each: each[1])
    ]
    binders += (
        f"({it} : {text})" for it, text in zip(_labels(claim), shown.hypotheses, strict=True)
    )
    return Lemma("", shown.statics, tuple(binders), shown.conclusion), names


def target_for(
    place: Place, problem: Problem, claim: Claim, lemma: Lemma, names: Mapping[str, str]
) -> Target:
    """Of what `stated` gave for `claim`."""
    derivations = []
    for label, fact in zip(_labels(claim), claim.hypotheses, strict=True):
        symbol = problem.symbol.get(head_of(fact.left))
        if symbol and symbol.is_predicate and fact.right == TRUE and not fact.hypotheses:
            others = [names[it] for it, _ in claim.variables if it not in leaves(fact.left)]
            derivations.append(
                f"induction {label}{' generalizing ' * bool(others)}{' '.join(others)}"
            )

    def trial(proof: Tactics) -> Verdict:
        return place.try_lemma(replace(lemma, proof=proof))

    return Target(lemma.statement, names, trial, derivations)


def _labels(claim: Claim) -> list[str]:
    count = len(claim.hypotheses)
    return ["h"] if count == 1 else [subscripted("h", number + 1) for number in range(count)]


def term_texts(
    place: Place, claim: Claim, names: Mapping[str, str], terms: Sequence[Tree]
) -> list[tuple[str, bool]]:
    """Of terms in the variables of `claim`, each with whether it is a proposition."""
    return _display(place, Claim(claim.variables, (), "true", "true"), names, terms).terms


def predicate_text(place: Place, claim: Claim, names: Mapping[str, str], fixed: int) -> str:
    """Of the variable after the first `fixed` ones, which stay free."""
    shown = _display(place, claim, names, [])
    typed = [
        f"({names[it]} : {text})"
        for (it, _), text in zip(claim.variables, shown.types, strict=True)
    ]
    rest = f"∀ {' '.join(typed[fixed + 1 :])}, " if typed[fixed + 1 :] else ""
    premises = "".join(f"({each}) → " for each in shown.hypotheses)
    return f"fun {names[claim.variables[fixed][0]]} => {rest}{premises}{shown.conclusion}"


def type_texts(place: Place, sorts: Sequence[Tree]) -> list[str]:
    variables = tuple((f"'x{number}", sort) for number, sort in enumerate(sorts))
    return _display(place, Claim(variables, (), "true", "true"), {}, []).types


def _display(
    place: Place, claim: Claim, names: Mapping[str, str], terms: Sequence[Tree]
) -> _Displayed:
    quoted = {variable: f"'{name}" for variable, name in names.items()}
    renamed = [replaced(term, quoted) for term in terms]
    return place.ask(_Displayed, "display", statement=claim.renamed(quoted), terms=renamed)
