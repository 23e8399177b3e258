"""Whether a theory says what its author meant: how it is understood, and what goes wrong in it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from lemmata.logic.scripts import script_text
from lemmata.logic.theory import NumberedLemma, Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import Proof
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

_EVERYTHING = "[('A : prop) -> 'A]"
_BRIEF = SearchSettings(expansions=1000).without_harvest()
_MAX_SORTS = 16
# The smallest theorems are the likeliest to give a fault away.
_THEOREMS_ASSUMED = 50
# Beyond the place of any lemma of a library.
_FIRST_PLACE = 2**20


class Sort(msgspec.Struct, frozen=True):
    name: str
    has_equality: bool


class Function(msgspec.Struct, frozen=True):
    """A function, a constant, a predicate or a proposition."""

    name: str
    ty: str
    is_defined: bool


class Rule(msgspec.Struct, frozen=True):
    name: str
    role: str
    # Each way in which search uses it.
    uses: list[str]


class Description(msgspec.Struct, frozen=True):
    sorts: list[Sort]
    functions: list[Function]
    rules: list[Rule]
    # Where search will leave moves out, and why.
    limits: list[str]


@dataclass(frozen=True)
class Finding:
    """A proof that all propositions hold, or that all members of `sort` are equal."""

    # None for a contradiction.
    sort: str | None
    proof: Proof
    # The theory's axioms that it uses, itself or through the theorems that were assumed.
    axioms: tuple[str, ...]
    # The name and the statement of each lemma and theorem that it rests on.
    cited: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        fault = (
            "the axioms contradict each other"
            if self.sort is None
            else f"the sort `{self.sort}` has collapsed to one element"
        )
        used = [f"`{name}`" for name in self.axioms] + [text for _, text in self.cited]
        return f"{fault}: {self.proof.statement} follows from {', '.join(used)}"


class _Sized(msgspec.Struct):
    text: str
    size: int


def describe(theory: Theory) -> Description:
    """Its rules are used as under the default settings."""
    return msgspec.json.decode(theory.engine.describe(_BRIEF.to_json()), type=Description)


def diagnose(
    theory: Theory, proofs: Sequence[Proof] = (), seconds_left: float = math.inf
) -> list[Finding]:
    """A contradiction, or else each collapsed sort, as far as brief searches can tell.

    The smallest of `proofs`, which the caller must have checked, are assumed where the theory's
    own rules are not enough. What the tester refutes costs no search.
    """
    deadline, probes = time.monotonic() + seconds_left, _probes(theory)
    verdicts = Analyser(theory, _BRIEF).counterexamples(list(probes.values()))
    unrefuted = [sort for sort, model in zip(probes, verdicts, strict=True) if model is None]
    if not unrefuted:
        return []
    assumed = _smallest(theory, proofs)
    attempts = [theory, theory.with_lemmas(assumed)] if assumed else [theory]
    findings = []
    for sort in unrefuted[: 1 + _MAX_SORTS]:
        for rules in attempts:
            [result] = search(rules, [probes[sort]], _BRIEF, None, deadline - time.monotonic())
            if result.found:
                findings.append(_finding(sort, result.found, rules, proofs))
                if sort is None:
                    return findings
                break
    return findings


def _probes(theory: Theory) -> dict[str | None, str]:
    """For each fault, a statement that holds just if the theory has it."""
    description, probes = describe(theory), dict[str | None, str]({None: _EVERYTHING})
    members = {each.ty: each.name for each in reversed(description.functions)}
    for sort in (each.name for each in description.sorts if each.has_equality):
        # Equality with a constant takes one induction, where that of any two would take two.
        other, binder = (members[sort], "") if sort in members else ("'b", f"('b : {sort}) -> ")
        probes[sort] = f"[('a : {sort}) -> {binder}(= 'a {other})]"
    return probes


def _smallest(theory: Theory, proofs: Sequence[Proof]) -> list[NumberedLemma]:
    read = theory.engine.read_statements(list(dict.fromkeys(each.statement for each in proofs)))
    statements = sorted(msgspec.json.decode(read, type=list[_Sized]), key=lambda each: each.size)
    return [
        (_FIRST_PLACE + number, f"theorem${number}", each.text)
        for number, each in enumerate(statements[:_THEOREMS_ASSUMED])
    ]


def _finding(sort: str | None, proof: Proof, rules: Theory, proofs: Sequence[Proof]) -> Finding:
    lemmas = {name: text for _, name, text in rules.lemmas}
    direct = rules.engine.assumed_by((proof.statement, script_text(proof.script)))
    used, scripts = dict.fromkeys(direct), {each.statement: each.script for each in proofs}
    for text in (lemmas[name] for name in direct if lemmas.get(name) in scripts):
        used |= dict.fromkeys(rules.engine.assumed_by((text, script_text(scripts[text]))))
    axioms = tuple(name for name in used if name not in lemmas)
    return Finding(sort, proof, axioms, tuple(each for each in lemmas.items() if each[0] in used))
