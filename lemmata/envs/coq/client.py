"""Coq's XML protocol. The document is a line of states, and `tip` is the last."""

import html
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar
from xml.etree import ElementTree

from lemmata._peano import InputError
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.envs.coq.goals import read_goals
from lemmata.envs.coq.project import Setup
from lemmata.envs.coq.sentences import Piece, joined
from lemmata.envs.process import Crashed, Process, timeout_message
from lemmata.envs.programs import find_program
from lemmata.envs.records import Goals

_Result = TypeVar("_Result")
_PROGRAMS = ("coqidetop.opt", "coqidetop")
_START_SECONDS = 60.0
# Coq's own settings, but for a minor heap of 32 MB in place of 256, which a pool multiplies.
_COLLECTOR = "s=4M,a=2,o=200"
_STATUS = '<call val="Status"><bool val="false"/></call>'
_GOAL = '<call val="Goal"><unit/></call>'
_TAG = re.compile(r"<[^>]*>")
_STATE = re.compile(r'<state_id val="(\d+)"')
_STRING = re.compile(r"<string>([^<]*)</string>")
_NOTICE = re.compile(r'<message_level val="notice"/>.*?<richpp>(.*?)</richpp>', re.DOTALL)
_PROCESSED = re.compile(r'<state_id val="(\d+)"/><feedback_content val="processed"')
_LOADED = re.compile(r'"fileloaded"><string>([^<]*)</string><string>([^<]*)</string>')


class Unparsed(Rejected):
    """A syntax error. If it `is_at_end`, more text might have mended it."""

    def __init__(self, message: str, is_at_end: bool = False) -> None:
        super().__init__(message)
        self.is_at_end = is_at_end


class Status(NamedTuple):
    # The file's own module, then the open sections and modules.
    path: list[str]
    # The name of the open proof; empty if there is none.
    proof: str
    feedback: str

    @property
    def visited(self) -> set[int]:
        return set(map(int, _PROCESSED.findall(self.feedback)))

    @property
    def loaded(self) -> dict[str, Path]:
        """The libraries that were read, by name."""
        return {_text(name): Path(_text(file)) for name, file in _LOADED.findall(self.feedback)}


class _Reply(NamedTuple):
    feedback: str
    value: str


class CoqClient:
    def __init__(self, setup: Setup, memory_mb: int) -> None:
        program = next(filter(None, map(find_program, _PROGRAMS)), None)
        if program is None:
            raise InputError(
                "`coqidetop` is not on the path: install Coq (`apt install coq`, or "
                "`opam install coq coqide-server`), or run `make tools`"
            )
        # Ours come last, so that no project can put off the checking of proofs.
        command = [program, "-q", *setup.options, "-main-channel", "stdfds", "-async-proofs", "off"]
        environment = {"OCAMLRUNPARAM": _COLLECTOR} | dict(os.environ)
        self.setup = setup
        self.process = Process("Coq", command, memory_mb, setup.folder, environment)
        try:
            start, status = self._calls(
                _START_SECONDS, _request("Init", '<option val="none"/>'), _STATUS
            )
        except (Crashed, Rejected) as error:
            self.process.close()
            if not setup.options or "memory limit" in str(error):
                raise
            words = str(error).partition(": ")[2].replace("Skipping rcfile loading.", "").strip()
            raise InputError(
                f"Coq refuses its options or the file's name, `{' '.join(setup.options)}`: "
                f"{words or error}"
            ) from None
        self.root = self.tip = _state(start)
        self.module = _status(status).path

    def run(self, sentence: str, timeout: float) -> Status:
        """Of several sentences, Coq would drop all but the first in silence."""
        return _status(self._add(sentence, _STATUS, timeout))

    def run_for_goals(self, sentence: str, timeout: float) -> Goals:
        return read_goals(_parse(self._add(sentence, _GOAL, timeout).value))

    def goals(self, timeout: float) -> Goals:
        return read_goals(_parse(self._call(timeout, _GOAL).value))

    def parse(self, sentence: str, timeout: float) -> str | None:
        """Runs nothing. The markup of what Coq read; None for the few that it cannot print."""
        try:
            return self._call(timeout, _request("Annotate", _string(sentence)), sentence).value
        except Rejected as error:
            if error.timed_out or isinstance(error, Unparsed):
                raise
            return None

    def back_to(self, state: int, timeout: float) -> None:
        if state != self.tip:
            self._call(timeout, _request("Edit_at", f'<state_id val="{state}"/>'))
            self.tip = state

    def query(self, command: str, timeout: float) -> list[str]:
        """What it prints. The document stays as it is."""
        at = f'<pair>{_string(command)}<state_id val="{self.tip}"/></pair>'
        reply = self._call(timeout, _request("Query", f'<pair><route_id val="1"/>{at}</pair>'))
        return list(map(_text, _NOTICE.findall(reply.feedback)))

    def search(self, timeout: float) -> list[tuple[str, bool, str]]:
        """All that is visible: its shortest name, whether this document declares it, its type."""
        found = []
        reply = self._call(timeout, _request("Search", "<list/>"))
        for prefix, name, type_ in _parse(reply.value)[0]:
            path, written = ([part.text or "" for part in each] for each in (prefix, name))
            is_local = [*path, *written][: len(self.module)] == self.module
            found.append((".".join(written), is_local, type_.text or ""))
        return found

    def _add(self, sentence: str, then: str, timeout: float) -> _Reply:
        """Coq parses what is added, and runs it at the next call that needs its state."""
        text = f"<pair>{_string(sentence)}<int>-1</int></pair>"
        onto = f'<pair><state_id val="{self.tip}"/><bool val="false"/></pair>'
        place = "<pair><int>0</int><int>0</int></pair>"
        argument = f"<pair><pair><pair>{text}{onto}</pair><int>0</int></pair>{place}</pair>"
        replies = self._calls(timeout, _request("Add", argument), then, sentence=sentence)
        added = next(replies)
        self.tip = _state(added)
        feedback, value = next(replies)
        return _Reply(added.feedback + feedback, value)

    def _call(self, timeout: float, request: str, sentence: str = "") -> _Reply:
        return next(self._calls(timeout, request, sentence=sentence))

    def _calls(self, timeout: float, *requests: str, sentence: str = "") -> Iterator[_Reply]:
        """Sends them at once, which saves a wait. Raises on reaching one that failed."""

        def is_complete(reply: bytearray) -> bool:
            has_grown = reply.rfind(b"</value>", -(1 << 16) - 8) >= 0
            return has_grown and reply.count(b"</value>") == len(requests)

        request = "".join(requests).encode()
        answer, is_late = self.process.exchange(request, is_complete, timeout, interrupt=True)
        parts = answer.decode(errors="replace").split("</value>")[:-1]
        replies = [part.rpartition("<value ") for part in parts]
        failures = [rest for _, _, rest in replies if rest.startswith('val="fail"')]
        if is_late and not any("interrupt" in each for each in failures):
            # The signal is still pending, and would fail some later call.
            self.process.close()
            raise ProverLost(timeout_message(timeout), timed_out=True)
        for feedback, tag, rest in replies:
            if rest.startswith('val="fail"'):
                if is_late:
                    raise Rejected(timeout_message(timeout), timed_out=True)
                raise _failure(tag + rest, sentence)
            yield _Reply(feedback, f"{tag}{rest}</value>")


def first_sentence(
    pieces: Sequence[Piece], place: int, attempt: Callable[[Piece], _Result]
) -> tuple[_Result, int]:
    """Joins pieces from `place` on until `attempt` parses them. Its result, and the next place."""
    sentence = pieces[place]
    while True:
        place += 1
        try:
            return attempt(sentence), place
        except Unparsed as error:
            if not error.is_at_end or place == len(pieces):
                raise
        sentence = joined([sentence, pieces[place]])


def _request(name: str, argument: str) -> str:
    return f'<call val="{name}">{argument}</call>'


def _string(text: str) -> str:
    return f"<string>{html.escape(text, quote=False)}</string>"


def _failure(value: str, sentence: str) -> Rejected:
    message = _text(value)
    if not message.lower().startswith("syntax error"):
        return Rejected(message)
    end = re.match(r'<value [^>]*loc_e="(\d+)"', value)
    return Unparsed(message, end is not None and int(end[1]) >= len(sentence.encode()))


def _state(reply: _Reply) -> int:
    return int(_STATE.findall(reply.value)[0])


def _status(reply: _Reply) -> Status:
    path, _, rest = reply.value.replace("&apos;", "'").partition("<option")
    return Status(_STRING.findall(path), next(iter(_STRING.findall(rest)), ""), reply.feedback)


def _text(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup).replace("&nbsp;", " ")).strip()


def _parse(value: str) -> ElementTree.Element:
    whole = value.replace("&nbsp;", " ")
    return ElementTree.fromstring(re.sub("[\0-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", whole))
