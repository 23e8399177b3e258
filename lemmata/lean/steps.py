"""The engine's scripts as trees of steps, each with the goal that it is taken on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lemmata.lean.statements import Claim, claim_of
from lemmata.logic.scripts import Script
from lemmata.logic.trees import Tree, is_variable, tree_of

_LINE = re.compile(
    r"(?P<verb>\w+)(?: hypothesis \d+| on (?P<on>.*?))?(?: by (?P<by>.*?))?(?: to (?P<to>.*))?\."
)


@dataclass
class Step:
    goal: Claim
    # The whole proof of the goal.
    script: Script
    # Empty where the script does not say how the goal is proved.
    verb: str = ""
    subjects: list[Tree] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    # The steps on the goals that it leaves.
    children: list[Step] = field(default_factory=list)

    def all_rules(self) -> list[str]:
        below = (rule for child in self.children for rule in child.all_rules())
        return list(dict.fromkeys([*self.rules, *below]))

    def split_sorts(self) -> Iterator[Tree]:
        """Those of the variables that later steps split, before any further induction."""
        for child in self.children:
            if child.verb == "split" and is_variable(subject := child.subjects[0]):
                yield child.goal.all_variables()[str(subject)]
            if child.verb != "induct":
                yield from child.split_sorts()

    def next_inductions(self) -> Iterator[Step]:
        for child in self.children:
            yield from [child] if child.verb == "induct" else child.next_inductions()


def steps_of(statement: str, script: Script) -> Step:
    goal = claim_of(statement)
    first, *rest = script or [""]
    if not (isinstance(first, str) and (line := _LINE.fullmatch(first))):
        return Step(goal, script)
    subjects = [tree_of(each) for each in line["on"].split(", ")] if line["on"] else []
    step = Step(goal, script, line["verb"], subjects, line["by"].split(", ") if line["by"] else [])
    if line["to"]:
        child = steps_of(line["to"], rest)
        # Lean's automation simplifies anyway.
        if step.verb == "simplify" and child.goal.variables == goal.variables:
            return replace(child, goal=goal, script=script, rules=[*child.rules, *step.rules])
        return replace(step, children=[child])
    for opening, block in pairwise(rest):
        if isinstance(opening, str) and opening.startswith("goal ") and isinstance(block, list):
            step.children.append(steps_of(opening.removeprefix("goal ").removesuffix(" {"), block))
    return step
