"""Lean proofs of the engine's induction rules, by induction on the size of what falls."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lemmata.lean.exported import MARK, WORD, Rule, binders_of, closing
from lemmata.lean.problem import Problem

_FALLS = "(by (try simp at small ⊢) <;> omega)"


@dataclass(frozen=True)
class _Member:
    """One of the types or functions that the rule has a predicate for."""

    predicate: str
    parameters: Sequence[tuple[str, str]]
    measured: Sequence[str]
    # Of the predicate at the parameters, from `ih` for all members at what is smaller.
    tactic: str

    def claim(self) -> str:
        binders = " ".join(f"({name} : {kind})" for name, kind in self.parameters)
        size = " + ".join(f"sizeOf {each}" for each in self.measured) or "0"
        return f"(∀ {binders}, {size} < bound → {self.predicate} {self.names()})"

    def names(self) -> str:
        return " ".join(name for name, _ in self.parameters)


def induction_proof(problem: Problem, name: str, rules: Mapping[str, Rule]) -> str:
    """Tactics, in the export's names."""
    subject = name.removeprefix(MARK).removesuffix("_induction")
    binders = binders_of(rules[name].statement)
    if subject in problem.symbol:
        group = _group(name, rules)
        inputs = binders[: 1 - len(problem.symbol[subject].sorts)]
        members = [_function(each, group, len(inputs), rules) for each in group]
        return _by_size([each for each, _ in inputs], members, group.index(name))
    sorts = [kind.removesuffix(" → Prop").removeprefix(MARK) for _, kind in binders]
    cases = _cases(problem, sorts)
    applications = "".join(f" | apply {each}" for each in cases)
    if len(sorts) == 1:
        closers = "".join(f" | (apply {each} <;> assumption)" for each in cases)
        return f"intro motive {' '.join(cases)} it\ninduction it <;> first{closers}"
    smaller = "".join(f" | exact {_part('ih', n)} _ {_FALLS}" for n in range(len(sorts)))
    tactic = f"cases it <;> (first{applications}) <;> first{smaller}"
    members = [
        _Member(predicate, [("it", MARK + sort)], ["it"], tactic)
        for (predicate, _), sort in zip(binders, sorts, strict=True)
    ]
    return _by_size([*(each for each, _ in binders), *cases], members, sorts.index(subject))


def cases_proof(problem: Problem, name: str) -> str:
    cases = _cases(problem, [name.removeprefix(MARK).removesuffix("_cases")])
    return (
        f"intro motive {' '.join(cases)} it\ncases it <;> first | apply {' | apply '.join(cases)}"
    )


def _cases(problem: Problem, sorts: Sequence[str]) -> list[str]:
    count = sum(len(problem.sort[it].constructors or []) if it != "bool" else 2 for it in sorts)
    return [f"case{number}" for number in range(count)]


def borrowed_proof(problem: Problem, function: str, rule: Rule) -> str:
    """From Lean's own rule for the function, or else by the length of a list that it takes. All
    inputs are introduced."""
    symbol, names = problem.symbol[function], [f"{it}'" for it, _ in binders_of(rule.statement)]
    count = len(symbol.sorts) - 1
    inputs = " ".join(names[-count:])
    closers = "".join(f" | (apply {each} <;> simp_all <;> done)" for each in names[1:-count])
    ways = [f"fun_induction {symbol.constant} {inputs} <;> first{closers}"]
    for name, sort in zip(names[-count:], symbol.sorts, strict=False):
        if problem.is_of(sort, "List"):
            induction = f"induction hn : {name}.length using Nat.strongRecOn generalizing {inputs}"
            ways.append(f"{induction} <;> cases {name} <;> (try cases ‹List _›) <;> grind")
    return f"rename_i {' '.join(names)}; first{''.join(f' | ({way})' for way in ways)}"


def _group(name: str, rules: Mapping[str, Rule]) -> list[str]:
    group = [name]
    for member in group:
        called = WORD.findall(rules[member].proof)
        group += dict.fromkeys(it for it in called if it in rules and it not in group)
    return group


def _function(name: str, group: Sequence[str], inputs: int, rules: Mapping[str, Rule]) -> _Member:
    rule = rules[name]
    binders, proof = binders_of(rule.statement), rule.proof
    passed = " ".join(each for each, _ in binders[:inputs])
    for number, member in enumerate(group):
        while (start := proof.find(call := f"({member} {passed}")) >= 0:
            end = closing(proof, start)
            arguments = proof[start + len(call) : end]
            proof = f"{proof[:start]}({_part('ih', number)}{arguments} {_FALLS}{proof[end:]}"
    parameters = binders[inputs:]
    measured = [each for each, _ in parameters if each in WORD.findall(rule.measure)]
    predicate = rule.statement.rpartition(", ")[2].split()[0]
    return _Member(predicate, parameters, measured, "exact" + proof.rstrip())


def _by_size(inputs: Sequence[str], members: Sequence[_Member], wanted: int) -> str:
    claims = " ∧ ".join(each.claim() for each in members)
    lines = [
        f"intro {' '.join(inputs)} {members[wanted].names()}",
        f"suffices all : ∀ bound, {claims} ∧ True from",
        f"  {_part('(all _)', wanted)} {members[wanted].names()} (Nat.lt_succ_self _)",
        "intro bound",
        "induction bound",
        f"case zero => refine ⟨{'?_, ' * len(members)}trivial⟩ <;> intros <;> omega",
        "rename_i bound ih",
        f"refine ⟨{'?_, ' * len(members)}trivial⟩",
    ]
    for each in members:
        lines += [f"· intro {each.names()} small", re.sub("(?m)^", "  ", each.tactic)]
    return "\n".join(lines)


def _part(conjunction: str, number: int) -> str:
    return f"{conjunction}{'.2' * number}.1"
