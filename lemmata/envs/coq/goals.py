"""Reading goals from the markup in which Coq prints them."""

import re
from xml.etree.ElementTree import Element

from lemmata.envs.backend import Rejected
from lemmata.envs.records import Goal, Goals, Hypothesis

_HYPOTHESIS = re.compile(r"([^\s:,]+(?:,\s+[^\s:,]+)*)\s+(:=?)\s(.*)", re.DOTALL)
# Coq marks up what it prints, but for brackets, strings, numbers and the names that a binder binds.
_STRUCTURE = re.compile(
    r'"[^"]*"|[(\[{]|[)\]}]|\b(?:fix|cofix|let)\b|:=|(?<=\s):(?=\s)'
    r"|(?<![\w'%?.])(?!end\s)[^\W\d][\w']*\s+:(?=\s)"
)
_OPAQUE = ("constr.notation", "constr.variable", "constr.reference", "constr.type", "constr.evar")


def read_goals(answer: Element) -> Goals:
    """Those in focus first."""
    found = answer.find("option/goals")
    if found is None:
        raise Rejected("no proof is open")
    focused, hidden, shelved, given_up = found
    if len(given_up):
        raise Rejected("the tactic gives up a goal, so the proof could only be Admitted")
    others = (_goal(each, False) for part in (hidden, shelved) for each in part.iter("goal"))
    return (*(_goal(each, True) for each in focused), *others)


def _goal(goal: Element, focused: bool) -> Goal:
    context = [each for line in goal[1] for each in _hypotheses(line)]
    return Goal(tuple(context), "".join(goal[2].itertext()), focused=focused)


def _hypotheses(line: Element) -> list[Hypothesis]:
    """From `a, b : T` or `a := v : T`."""
    text = "".join(line.itertext())
    parts = _HYPOTHESIS.match(text)
    if parts is None:
        return [Hypothesis("_", text)]
    value, type_ = None, parts[3]
    if parts[2] == ":=" and (colon := _type_colon(_skeleton(line), parts.start(3))):
        value, type_ = text[parts.start(3) : colon].strip(), text[colon + 1 :]
    return [Hypothesis(name.strip(), type_.strip(), value) for name in parts[1].split(",")]


def _skeleton(element: Element) -> str:
    """The text with names and notations blotted out, since a notation may hold any symbol."""
    if element.tag in _OPAQUE:
        return re.sub(r"\S", "#", "".join(element.itertext()))
    return (element.text or "") + "".join(_skeleton(each) + (each.tail or "") for each in element)


def _type_colon(skeleton: str, start: int) -> int | None:
    """The last colon that belongs to no bracket and no binder. An earlier one is a cast."""
    depth, is_binding, found = 0, False, None
    for mark in _STRUCTURE.finditer(skeleton, start):
        word = mark[0]
        depth += (word in "([{") - (word in ")]}")
        if depth == 0 and word in ("fix", "cofix", "let", ":="):
            is_binding = word != ":="
        elif depth == 0 and not is_binding and word == ":":
            found = mark.start()
    return found
