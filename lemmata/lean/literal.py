"""The slow way to say a proof in Lean: the kernel's own term.

The term proves the statement for any functions that obey the engine's rules. So it becomes a `have`
with those as its inputs, and what is left for Lean's automation is only that the user's functions
obey them, an equation at a time.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

import msgspec

from lemmata._peano import InputError
from lemmata.envs.backend import Rejected
from lemmata.lean.exported import MARK, WORD, Exported, binders_of, exported
from lemmata.lean.induction_rules import borrowed_proof, cases_proof, induction_proof
from lemmata.lean.place import USUAL_HEARTBEATS, Lemma, Place, Tactics, Target
from lemmata.lean.problem import Known, Symbol
from lemmata.lean.statements import claim_of, function_sort
from lemmata.lean.translation import Translation
from lemmata.logic.scripts import Theorem
from lemmata.logic.trees import Tree

_BUILT_IN = {"bool": "Bool", "true": "Bool.true", "false": "Bool.false", "int": "Int"}
# The engine's own functions by the export's names, each with its type and its value.
_OPERATIONS = {
    "not": ("Bool → Bool", "Bool.not"),
    "and": ("Bool → Bool → Bool", "Bool.and"),
    "or": ("Bool → Bool → Bool", "Bool.or"),
    "n0": ("Int", "0"),
    "n1": ("Int", "1"),
    "bit0": ("Int → Int", "fun a => 2 * a"),
    "bit1": ("Int → Int", "fun a => 2 * a + 1"),
    "neg": ("Int → Int", "fun a => -a"),
    "plus": ("Int → Int → Int", "fun a b => a + b"),
    "times": ("Int → Int → Int", "fun a b => a * b"),
    "div": ("Int → Int → Int", "fun a b => a / b"),
    "mod": ("Int → Int → Int", "fun a b => a % b"),
    "lteq": ("Int → Int → Bool", "fun a b => decide (a ≤ b)"),
}
# For the laws of the integers that `grind` does not know.
_INTEGER_LAWS = "Int.mul_nonneg, Int.mul_ediv_add_emod, Int.emod_nonneg, Int.emod_lt_of_pos"
# Between the engine's Booleans and successors, and Lean's propositions and numerals.
_BRIDGES = (
    "decide_eq_true_eq, decide_eq_false_iff_not, decide_eq_decide, Bool.true_eq_false, "
    "Nat.succ_eq_add_one, Nat.zero_eq"
)


class _Spelling(msgspec.Struct):
    sorts: list[tuple[str, str]]
    symbols: list[tuple[str, str]]


@dataclass
class Literal:
    place: Place
    translation: Translation
    known: Mapping[str, Known]

    def proof(
        self, theorem: Theorem, lemmas: Mapping[str, tuple[Theorem, Lemma]], target: Target
    ) -> Tactics | None:
        """`lemmas` are the engine's theorems that it cites, each with what it became in Lean."""
        statements = {
            name: str(it.statement.without_idle_variables()) for name, it in self.known.items()
        }
        statements |= {name: original.statement for name, (original, _) in lemmas.items()}
        names = {name: it.name for name, it in self.known.items()}
        names |= {name: lemma.name for name, (_, lemma) in lemmas.items()}
        try:
            whole = exported(self.translation, theorem, statements)
            spelling = self.place.ask(_Spelling, "spell")
        except (InputError, Rejected):
            return None
        variables = [target.names.get(it, "_") for it, _ in claim_of(theorem.statement).variables]
        text = _Writer(self.translation, whole, spelling, names).text(variables)
        cited = tuple(lemma for _, lemma in lemmas.values())
        tactics = Tactics(target.preface + text, cited, USUAL_HEARTBEATS, is_literal=True)
        return tactics if target.trial(tactics).error is None else None


class _Writer:
    def __init__(
        self,
        translation: Translation,
        whole: Exported,
        spelling: _Spelling,
        cited: Mapping[str, str],
    ) -> None:
        self._problem, self._whole, self._cited = translation.problem, whole, cited
        self._translation = translation
        self._sorts, self._symbols = dict(spelling.sorts), dict(spelling.symbols)

    def text(self, variables: list[str]) -> str:
        whole = self._whole
        used = [it for it in dict.fromkeys(WORD.findall(whole.term)) if it in whole.rules]
        proofs = {name: proof for name in used if (proof := self._proof_of(name))}
        given = (it for it in used if it not in proofs and self._is_rule(it))
        closers = {name: self._closer(name, variables) for name in given}
        assumed = sorted(closers, key=closers.__getitem__)
        texts = [whole.statement, whole.term, *(whole.rules[it].statement for it in used)]
        mentioned = dict.fromkeys(WORD.findall(" ".join(texts)))
        functions = [it for it in mentioned if self._operation(it) or self._is_function(it)]

        lines = ["have key"]
        lines += [f"    ({self._spelt(it)} : {self._type_of(it)})" for it in functions]
        lines += [self._respelt(f"    ({it} : {whole.rules[it].statement})") for it in assumed]
        lines.append(self._respelt(f"    : {whole.statement} := by"))
        for name, proof in proofs.items():
            lines.append(self._respelt(f"  have {name} : {whole.rules[name].statement} := by"))
            lines.append(textwrap.indent(self._respelt(proof), "    "))
        lines.append(f"  exact {self._respelt(whole.term)}")
        values = [f"({self._value_of(it)})" for it in functions]
        lines.append(" ".join(["have main := key", *values, *["?_"] * len(assumed)]))
        lines.append("all_goals clear key")
        lines.append(f"· {_from('main', variables)}")
        for closer, group in groupby(closers[name] for name in assumed):
            count = len(list(group))
            lines.append(
                f"iterate {count} (intros; {closer})" if count > 1 else f"· intros; {closer}"
            )
        return "\n".join(lines)

    def _closer(self, name: str, variables: list[str]) -> str:
        stem = name.removeprefix(MARK)
        if stem in self._cited:
            return _from(self._cited[stem], [])
        if stem.endswith("_induction"):
            return borrowed_proof(self._problem, stem.partition("_")[0], self._whole.rules[name])
        if name.startswith("int_"):
            return _first(["grind", f"grind [{_INTEGER_LAWS}]", f"simp_all [{_INTEGER_LAWS}]"])
        if stem.startswith("some_"):
            inner = (f"cases {each} <;> assumption" for each in variables if each != "_")
            return _first(["assumption", "exact default", *inner])
        return _unfolding(self._problem.symbol.get(stem.partition("_")[0]))

    def _is_function(self, word: str) -> bool:
        name = word.removeprefix(MARK)
        is_own = name != word and name in self._symbols
        return is_own and self._problem.symbol[name].kind != "constructor"

    def _operation(self, word: str) -> tuple[str, str] | None:
        """The problem may have a function of the same name."""
        return None if self._is_function(word) else _OPERATIONS.get(word.removeprefix(MARK))

    def _is_rule(self, name: str) -> bool:
        """The export also takes sorts and free functions as given."""
        return name.removeprefix(MARK) not in (*self._sorts, *self._symbols)

    def _proof_of(self, name: str) -> str | None:
        """For a rule that holds whatever the functions are."""
        if name.endswith("_induction"):
            if self._recurses_on_results(name.removeprefix(MARK).partition("_")[0]):
                return None
            return induction_proof(self._problem, name, self._whole.rules)
        if name.endswith("_cases"):
            return cases_proof(self._problem, name)
        if "_not_" in name or "_injective_" in name:
            return "intros; cases ‹_ = _› <;> rfl"
        return None

    def _recurses_on_results(self, function: str) -> bool:
        """As quicksort does. Then sizes do not show at a glance that it ends."""
        places = self._translation.computed_places(function)
        rule = self._whole.rules[f"{MARK}{function}_induction"]
        parameters = (
            binders_of(rule.statement)[1 - len(self._problem.symbol[function].sorts) :]
            if places
            else []
        )
        return any(parameters[place][0] in WORD.findall(rule.measure) for place in places)

    def _value_of(self, word: str) -> str:
        operation = self._operation(word)
        return operation[1] if operation else self._symbols[word.removeprefix(MARK)]

    def _type_of(self, word: str) -> str:
        def text(sort: Tree) -> str:
            if isinstance(sort, str):
                return self._spelt(sort if sort in _BUILT_IN else MARK + sort)
            return f"({text(sort[1])} → {text(sort[2])})"

        if operation := self._operation(word):
            return operation[0]
        return text(function_sort(self._problem.symbol[word.removeprefix(MARK)].sorts))

    def _respelt(self, text: str) -> str:
        return WORD.sub(lambda word: self._spelt(word[0]), text)

    def _spelt(self, word: str) -> str:
        name = word.removeprefix(MARK)
        if name == word:
            if word in _OPERATIONS:
                return f"int_{word}_"
            # A bound variable must hide none of the user's names.
            return f"{word}'" if re.fullmatch(r"[A-Za-z]\d*", word) else _BUILT_IN.get(word, word)
        if name in self._sorts:
            return f"({self._sorts[name]})" if " " in self._sorts[name] else self._sorts[name]
        symbol = self._problem.symbol.get(name)
        if symbol and symbol.kind == "constructor":
            return str(symbol.constant)
        return f"{name.replace(MARK, '')}_"


def _from(theorem: str, variables: list[str]) -> str:
    """Tactics that prove what differs from `theorem` only in how it is put."""
    applied = " ".join([theorem, *variables]) if "_" not in variables else theorem
    ways = [
        f"apply {applied} <;> assumption",
        f"symm; apply {applied} <;> assumption",
        f"simp only [{_BRIDGES}] at *; apply {applied} <;> assumption",
        f"simpa using {applied}",
        f"simp_all only [{_BRIDGES}] <;> omega",
        "grind" if theorem == "main" else f"grind [{theorem}]",
        f"simp_all [{theorem}]; done",
    ]
    return _first(ways)


def _unfolding(symbol: Symbol | None) -> str:
    own = symbol.constant if symbol else None
    if symbol and symbol.is_predicate and own:
        return f"grind [{own}, cases {own}]"
    laws = ", ".join([own] if own else symbol.laws if symbol else [])
    ways = ["rfl", f"simp_all [{laws}]; done", f"grind [{laws}]"]
    ways.append(f"rw [Bool.eq_iff_iff]; simp [{laws}] <;> grind")
    if own:
        ways.insert(1, f"rw [{own}.eq_def] <;> simp_all <;> done")
        ways.append(f"rw [{own}.eq_def] <;> grind")
    return _first(ways)


def _first(ways: list[str]) -> str:
    return "first" + "".join(f" | ({way})" if ";" in way else f" | {way}" for way in ways)
