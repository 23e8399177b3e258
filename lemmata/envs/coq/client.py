"""Coq's XML protocol. The document is a line of states, and `tip` is the last."""

import html
import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from lemmata._peano import InputError, read_text
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.envs.process import Process, find_program, timeout_message
from lemmata.envs.records import Goal, Goals, Hypothesis

_PROGRAMS = ("coqidetop.opt", "coqidetop")
_START_SECONDS = 60.0
# Coq's own settings, but for a minor heap of 32 MB in place of 256, which a pool multiplies.
_COLLECTOR = "s=4M,a=2,o=200"
_TAG = re.compile(r"<[^>]*>")
_STATE = re.compile(r'<state_id val="(\d+)"')
_NOTICE = re.compile(r'<message_level val="notice"/>.*?<richpp>(.*?)</richpp>', re.DOTALL)
_PROCESSED = re.compile(r'<state_id val="(\d+)"/><feedback_content val="processed"')
_HYPOTHESIS = re.compile(r"([^\s:,]+(?:,\s+[^\s:,]+)*)\s+(:=?)\s(.*)", re.DOTALL)
_BINDING = re.compile(r"[(\[{]|[)\]}]|\b(?:fun|forall|exists2?|fix|cofix|let)\b|=>|:=|,|\s:\s")


class Reply(NamedTuple):
    feedback: str
    value: str


class CoqClient:
    def __init__(self, project: Path | None, memory_mb: int) -> None:
        program = next(filter(None, map(find_program, _PROGRAMS)), None)
        if program is None:
            raise InputError(
                "`coqidetop` is not on the path: install Coq (`apt install coq`, or "
                "`opam install coq coqide-server`), or run `make tools`"
            )
        command = [program, "-q", "-main-channel", "stdfds", "-async-proofs", "off"]
        self.project = project
        command += _project_options(project)
        environment = {"OCAMLRUNPARAM": _COLLECTOR} | dict(os.environ)
        self.process = Process("Coq", command, memory_mb, project, environment)
        self.root = self.tip = _state(self._call("Init", '<option val="none"/>', _START_SECONDS))

    def add(self, sentence: str, timeout: float) -> None:
        """Coq parses it, and runs it at the next call that needs its state."""
        text = f"<pair><string>{html.escape(sentence, quote=False)}</string><int>-1</int></pair>"
        onto = f'<pair><state_id val="{self.tip}"/><bool val="false"/></pair>'
        place = "<pair><int>0</int><int>0</int></pair>"
        argument = f"<pair><pair><pair>{text}{onto}</pair><int>0</int></pair>{place}</pair>"
        self.tip = _state(self._call("Add", argument, timeout))

    def back_to(self, state: int, timeout: float) -> None:
        if state != self.tip:
            self._call("Edit_at", f'<state_id val="{state}"/>', timeout)
            self.tip = state

    def execute(self, timeout: float) -> tuple[bool, set[int]]:
        """Runs what was added. Whether a proof is then open, and the states that were visited."""
        reply = self._call("Status", '<bool val="false"/>', timeout)
        return '<option val="some">' in reply.value, set(
            map(int, _PROCESSED.findall(reply.feedback))
        )

    def goals(self, timeout: float) -> Goals:
        """Those in focus first."""
        value = self._call("Goal", "<unit/>", timeout).value
        found = _parse(value).find("option/goals")
        if found is None:
            raise Rejected("no proof is open")
        focused, hidden, shelved, given_up = found
        if len(given_up):
            raise Rejected("the tactic gives up a goal, so the proof could only be Admitted")
        others = (_goal(each, False) for part in (hidden, shelved) for each in part.iter("goal"))
        return (*(_goal(each, True) for each in focused), *others)

    def query(self, command: str, timeout: float) -> list[str]:
        """What it prints. The document stays as it is."""
        text = f"<string>{html.escape(command, quote=False)}</string>"
        argument = (
            f'<pair><route_id val="1"/><pair>{text}<state_id val="{self.tip}"/></pair></pair>'
        )
        return list(map(_text, _NOTICE.findall(self._call("Query", argument, timeout).feedback)))

    def search(self, timeout: float) -> list[tuple[str, bool, str]]:
        """All that is visible: its shortest name, whether this document declares it, its type."""
        found = []
        for prefix, name, type_ in _parse(self._call("Search", "<list/>", timeout).value)[0]:
            path, written = ([part.text or "" for part in each] for each in (prefix, name))
            found.append((".".join(written), [*path, *written][0] == "Top", type_.text or ""))
        return found

    def _call(self, name: str, argument: str, timeout: float) -> Reply:
        request = f'<call val="{name}">{argument}</call>'.encode()
        answer, is_late = self.process.exchange(request, _is_complete, timeout, interrupt=True)
        feedback, tag, rest = answer.decode(errors="replace").rpartition("<value ")
        has_failed = rest.startswith('val="fail"')
        if is_late and not (has_failed and "interrupt" in rest):
            # The signal is still pending, and would fail some later call.
            self.process.close()
            raise ProverLost(timeout_message(timeout), timed_out=True)
        if has_failed:
            raise Rejected(timeout_message(timeout) if is_late else _text(tag + rest), is_late)
        return Reply(feedback, tag + rest)


def _is_complete(reply: bytearray) -> bool:
    return reply.rfind(b"</value>", -(1 << 16) - 8) >= 0


def _state(reply: Reply) -> int:
    return int(_STATE.findall(reply.value)[0])


def _text(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup).replace("&nbsp;", " ")).strip()


def _parse(value: str) -> ElementTree.Element:
    whole = value[: value.rfind("</value>") + len("</value>")].replace("&nbsp;", " ")
    return ElementTree.fromstring(re.sub("[\0-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", whole))


def _goal(goal: ElementTree.Element, focused: bool) -> Goal:
    context = [each for line in goal[1] for each in _hypotheses("".join(line.itertext()))]
    return Goal(tuple(context), "".join(goal[2].itertext()), focused=focused)


def _hypotheses(line: str) -> list[Hypothesis]:
    """From `a, b : T` or `a := v : T`."""
    parts = _HYPOTHESIS.match(line)
    if parts is None:
        return [Hypothesis("_", line)]
    value, type_ = _value_and_type(parts[3]) if parts[2] == ":=" else (None, parts[3].strip())
    return [Hypothesis(name.strip(), type_, value) for name in parts[1].split(",")]


def _value_and_type(text: str) -> tuple[str | None, str]:
    """Cuts at the first colon that belongs to no bracket and no binder."""
    depth, is_binding = 0, False
    for mark in _BINDING.finditer(text):
        word = mark[0].strip()
        depth += (word in "([{") - (word in ")]}")
        if depth == 0 and word == ":" and not is_binding:
            return text[: mark.start()].strip(), text[mark.end() :].strip()
        if depth == 0 and word not in "([{)]}:":
            is_binding = word.isalnum()
    return None, text


def _project_options(project: Path | None) -> list[str]:
    if project is None:
        return []
    file, options = project / "_CoqProject", []
    try:
        words = iter(shlex.split(read_text(file), comments=True))
        for word in words:
            if word in ("-Q", "-R"):
                options += [word, next(words), next(words)]
            elif word == "-I":
                options += [word, next(words)]
            elif word == "-arg":
                options += shlex.split(next(words))
    except (StopIteration, ValueError):
        raise InputError(f"{file} has an option that is incomplete, or an open quote") from None
    return options
