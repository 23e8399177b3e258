"""How a Lean proof begins: the tactics that do what a step of the engine does."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from lemmata.aim.stock import leftovers
from lemmata.envs.backend import Rejected
from lemmata.lean.naming import variable_names
from lemmata.lean.place import Place
from lemmata.lean.problem import Sort
from lemmata.lean.statements import Claim, arguments_of, claim_of, head_of, subterms
from lemmata.lean.stating import predicate_text, term_texts, type_texts
from lemmata.lean.steps import Step
from lemmata.lean.translation import Translation
from lemmata.logic.trees import Tree, is_variable, leaves

_MOST_SPLITS = 3


@dataclass
class Openings:
    place: Place
    translation: Translation
    goal: Claim
    # The Lean name of each variable that a proof can name.
    names: Mapping[str, str]

    def of(self, step: Step) -> list[str]:
        """The likeliest first. An empty one does nothing."""
        found: list[str] = []
        with suppress(Rejected):
            found += self._of(step)
        return list(dict.fromkeys(found)) or [""]

    def by_cases_of_calls(self) -> list[str]:
        """Along the cases of the user's functions that match on variables and do not recurse. The
        engine splits those a constructor at a time, which wildcards make long."""
        found, branches = [], self.translation.branches
        for call in (part for side in self.goal.sides() for part in subterms(side)):
            head, arguments = head_of(call), arguments_of(call)
            if len(branches.get(head, [])) < 2 or self._is_recursive(head):
                continue
            if not self._matches_variables(call):
                continue
            symbol = self.translation.problem.symbol[head]
            if symbol.constant and not symbol.is_core and all(it in self.names for it in arguments):
                names = (self.names[str(each)] for each in arguments)
                found.append(" ".join(["fun_cases", symbol.constant, *names]))
        return list(dict.fromkeys(found))[:_MOST_SPLITS]

    def with_splits(self, step: Step) -> list[str]:
        """The last of those, and then cases on a variable of each sort that later steps split."""
        found, opening = [], self.of(step)[-1]
        for sort in dict.fromkeys(step.split_sorts()):
            own = [it for it, its in self.goal.variables if its == sort and it not in step.subjects]
            with suppress(Rejected):
                [kind] = type_texts(self.place, [sort])
                named = (f"cases {self.names[each]}" for each in own if each in self.names)
                found += [*named, f"(try cases ‹{kind}›)"]
        return [f"{opening} <;> {each}" if opening else each for each in found[:_MOST_SPLITS]]

    def guesses(self) -> list[str]:
        """Along the recursion of each call on variables, and then on each variable."""
        branches = self.translation.branches
        calls = [
            part
            for side in self.goal.sides()
            for part in subterms(side)
            if head_of(part) in branches and self._is_recursive(head_of(part))
        ]
        calls.sort(key=lambda it: self._symbol_is_core(head_of(it)))
        variables = sorted(self.goal.variables, key=lambda it: self._is_number(it[1]))
        first, later = self.by_cases_of_calls(), list[str]()
        with suppress(Rejected):
            for call in filter(self._matches_variables, calls):
                ways = [*self._along(head_of(call), arguments_of(call))]
                general = [it for it in ways if not any(_generalises(other, it) for other in ways)]
                first, later = first + general[:1], later + general[1:]
            for variable, sort in variables:
                if self._has_cases(sort) and variable in self.names:
                    first += self._structural(variable)[-1:]
                if self._is_number(sort) and variable in self.names:
                    tactic = f"induction {self.names[variable]} using Nat.strongRecOn"
                    later += [*self._inductions(tactic, [variable])][-1:]
        return list(dict.fromkeys([*first, *later]))

    def _matches_variables(self, call: Tree) -> bool:
        """Of other arguments an induction makes variables, and so forgets what they were."""
        rows = [branch.patterns for branch in self.translation.branches[head_of(call)]]
        if len(rows[0]) != len(arguments_of(call)):
            return False
        columns = zip(arguments_of(call), *rows, strict=True)
        return all(is_variable(it) or all(map(is_variable, rest)) for it, *rest in columns)

    def _of(self, step: Step) -> Iterator[str]:
        subjects = step.subjects
        words = (word for each in subjects for word in leaves(each))
        if any(is_variable(word) and word not in self.names for word in words):
            return
        if step.verb == "split":
            [(text, is_proposition)] = term_texts(self.place, self.goal, self.names, subjects)
            tactic = "by_cases" if is_proposition else "cases"
            yield ""
            yield f"cases {text}" if is_variable(subjects[0]) else f"{tactic} hc : {text}"
        elif step.verb == "induct":
            function = (step.rules or [""])[0].removesuffix("_induction")
            if function in self.translation.branches:
                yield from self._along(function, subjects)
            elif len(subjects) == 1 and isinstance(variable := subjects[0], str):
                yield from self._structural(variable)

    def _along(self, function: str, arguments: Sequence[Tree]) -> Iterator[str]:
        branches = self.translation.branches[function]
        columns = zip(arguments, *(branch.patterns for branch in branches), strict=True)
        matched = {argument: rest for argument, *rest in columns if not all(map(is_variable, rest))}
        fields = [it for rest in matched.values() for each in rest for it in arguments_of(each)]
        is_nested = not all(map(is_variable, fields))
        variables = [each for each in matched if isinstance(each, str) and each in self.names]
        structural = []
        if variables:
            first, *others = variables
            more = "".join(f" <;> cases {self.names[each]}" for each in others)
            if is_nested:
                [kind] = type_texts(self.place, [dict(self.goal.variables)[first]])
                more += f" <;> (try cases ‹{kind}›)"
            structural = [each + more for each in self._structural(first)][-1 if others else 0 :]
        # Then its recursion is that of the datatype.
        is_plain = len(matched) == 1 and not is_nested and not any(it.guards for it in branches)
        computed = self.translation.computed_places(function)
        is_plain &= not any(arguments[place] in matched for place in computed)
        functional = [*self._functional(function, arguments, is_plain)]
        if measured := [*self._by_length(function, [arguments[place] for place in computed])]:
            yield from (*measured, *functional[-1:])
        elif is_plain:
            yield from (*structural, *functional[-1:])
        else:
            yield from (*functional, *structural[-1:])

    def _functional(
        self, function: str, arguments: Sequence[Tree], is_plain: bool
    ) -> Iterator[str]:
        symbol = self.translation.problem.symbol[function]
        variables = [it for each in arguments for it in leaves(each) if is_variable(it)]
        is_of_use = symbol.is_recursive and not (symbol.is_core and is_plain)
        if is_of_use and symbol.constant and all(each in self.names for each in variables):
            texts = [text for text, _ in term_texts(self.place, self.goal, self.names, arguments)]
            call = " ".join(f"({each})" if " " in each else each for each in texts)
            yield from self._inductions(f"fun_induction {symbol.constant} {call}", variables)

    def _by_length(self, function: str, arguments: Sequence[Tree]) -> Iterator[str]:
        """As for quicksort, where Lean's own rule is cluttered with `List.attach`."""
        problem, sorts = self.translation.problem, dict(self.goal.variables)
        lists = [
            it for it in arguments if it in self.names and problem.is_of(sorts[str(it)], "List")
        ]
        if len(lists) == 1 and problem.symbol[function].is_recursive:
            name = self.names[str(lists[0])]
            tactic = f"induction hn : {name}.length using Nat.strongRecOn"
            yield f"{[*self._inductions(tactic, [])][-1]} <;> cases {name}"

    def _structural(self, variable: str) -> list[str]:
        problem, sort = self.translation.problem, dict(self.goal.variables)[variable]
        tactic = f"induction {self.names[variable]}"
        if sort not in problem.sorts_within(sort):
            return [f"cases {self.names[variable]}"]
        partners = [
            it for it in problem.fields_of(sort) if it != sort and sort in problem.fields_of(it)
        ]
        if not partners:
            return [*self._inductions(tactic, [variable])]
        # Lean numbers the motives in the order of declaration, with nested types last.
        own, other = problem.sort[sort], problem.sort[partners[0]]
        rule = f"{other.head}.rec_1" if own.is_core else f"{own.head}.rec"
        numbers = (1,) if own.is_core else (2,) if other.is_core else (1, 2)
        motive = self._motive(variable, own, other.name)
        uses = (f"{tactic} using {rule} (motive_{number} := {motive})" for number in numbers)
        plain = self._inductions(tactic, [variable]) if own.is_core else []
        return [*plain, *([*self._inductions(each, [variable])][-1] for each in uses)]

    def _motive(self, variable: str, sort: Sort, part: str) -> str:
        """As the engine has it: the goal holds of each value that has such a part."""
        problem = self.translation.problem
        constructors = (problem.symbol[each] for each in sort.constructors or [])
        constructor = next(each for each in constructors if part in each.sorts[:-1])
        fields = [(f"'field{n}", its) for n, its in enumerate(constructor.sorts[:-1])]
        claim = self.goal.at({variable: (constructor.name, *(name for name, _ in fields))})
        fields.sort(key=lambda field: field[1] != part)
        fixed = [each for each in claim.variables if not isinstance(each[1], str)]
        varied = [each for each in claim.variables if each not in fixed]
        claim = Claim((*fixed, *fields, *varied), claim.hypotheses, claim.left, claim.right)
        # Simplified, it loses the fields that play no part, which Lean could not instantiate.
        [left] = leftovers(self.translation.theory, [str(claim)])
        if left and len(left) == 1 and not fixed:
            simpler = claim_of(left[0])
            variables = sorted(simpler.variables, key=lambda each: each[1] != part)
            if variables and variables[0][1] == part:
                claim = Claim(tuple(variables), simpler.hypotheses, simpler.left, simpler.right)
        names = variable_names(problem, claim, self.names.values())
        names |= {each: self.names.get(each, "_") for each, _ in fixed}
        return predicate_text(self.place, claim, names, len(fixed))

    def _inductions(self, tactic: str, subjects: Sequence[str]) -> Iterator[str]:
        """As it is, and then for all values of the other variables. Most functions stay fixed."""
        yield tactic
        others = [
            self.names[variable]
            for variable, sort in self.goal.variables
            if variable not in subjects and variable in self.names
            if isinstance(sort, str) or self.translation.problem.is_updated(sort)
        ]
        if others:
            yield f"{tactic} generalizing {' '.join(others)}"

    def _has_cases(self, sort: Tree) -> bool:
        known = self.translation.problem.sort
        return isinstance(sort, str) and sort in known and bool(known[sort].constructors)

    def _is_recursive(self, name: str) -> bool:
        symbol = self.translation.problem.symbol[name]
        return symbol.is_recursive or name in symbol.mentions()

    def _is_number(self, sort: Tree) -> bool:
        return self.translation.problem.is_of(sort, "Nat")

    def _symbol_is_core(self, name: str) -> bool:
        return self.translation.problem.symbol[name].is_core


def _generalises(general: str, plain: str) -> bool:
    return general.startswith(f"{plain} generalizing ")
