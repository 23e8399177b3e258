"""The place of the tactic `lemmata?`. Its lemmas become `have`s at the start of the proof."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, BinaryIO, TypeVar

import msgspec

from lemmata.aim.solve import Terms
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.lean.attempt import Clock, Outcome, take_turn
from lemmata.lean.place import SORRY, USUAL_HEARTBEATS, Lemma, Tactics, Verdict, cited_lemmas

_Value = TypeVar("_Value")


class _Reply(msgspec.Struct):
    value: msgspec.Raw = msgspec.Raw(b"null")
    error: str | None = None


class _Goal:
    """Lean writes to `replies` what is asked of it on `requests`."""

    has_local_lemmas = True

    def __init__(self, replies: BinaryIO, requests: BinaryIO, ended: threading.Event) -> None:
        self._requests, self._lines = requests, queue.SimpleQueue[bytes]()

        # So that a search stops as soon as Lean is gone, however that came about.
        def listen() -> None:
            for line in replies:
                self._lines.put(line)
            ended.set()
            self._lines.put(b"")

        threading.Thread(target=listen, daemon=True).start()

    def tell(self, **fields: Any) -> None:
        self._requests.write(msgspec.json.encode(fields) + b"\n")
        self._requests.flush()

    def ask(self, reply: type[_Value], question: str, **fields: Any) -> _Value:
        self.tell(ask=question, **fields)
        if not (line := self._lines.get()):
            raise ProverLost("Lean has ended")
        answer = msgspec.json.decode(line, type=_Reply)
        if answer.error is not None:
            raise Rejected(answer.error)
        return msgspec.json.decode(answer.value, type=reply)

    def is_taken(self, name: str) -> bool:
        return self.ask(bool, "taken", name=name)

    def lemma_like(self, lemma: Lemma) -> None:
        return None

    def try_lemma(self, lemma: Lemma) -> Verdict:
        rest = f"{_haves([lemma])}sorry"
        return self.try_text(_assumed(lemma.proof) + rest, lemma.proof.heartbeats)

    def try_goal(self, proof: Tactics) -> Verdict:
        return self.try_text(_assumed(proof) + proof.text, proof.heartbeats)

    def try_text(self, tactics: str, heartbeats: int) -> Verdict:
        try:
            self.ask(type(None), "try", tactics=tactics, heartbeats=heartbeats)
        except Rejected as refusal:
            return Verdict(str(refusal))
        return Verdict(None)


def serve(replies: BinaryIO, requests: BinaryIO, terms: Terms) -> None:
    """Works on the goal, and ends by telling Lean of a `proof` or of a `failure`."""
    goal, outcome = _Goal(replies, requests, terms.cancelled), Outcome()
    end = time.monotonic() + terms.timeout

    def seconds_left() -> float:
        return 0 if terms.cancelled.is_set() else end - time.monotonic()

    while outcome.is_open() and seconds_left() > 0:
        take_turn(Clock(terms, seconds_left), goal, outcome)
    if proof := outcome.proof:
        # Automation uses every `have` in sight, so one that it is not meant to see may upset it.
        for text in (_haves(cited_lemmas([proof])) + proof.text, _nested(proof)):
            if (error := goal.try_text(text, USUAL_HEARTBEATS).error) is None:
                return goal.tell(proof=text)
        outcome.notes.append(f"Lean refuses the finished proof: {error}")
    elif outcome.was_found:
        outcome.notes.append("the engine found a proof, and Lean refused it")
    goal.tell(failure=_failure(outcome, terms.timeout))


def _failure(outcome: Outcome, seconds: float) -> str:
    if outcome.counterexample:
        return f"lemmata? found a counterexample:\n  {outcome.counterexample}"
    lines = ["lemmata? found no proof" + f" in {seconds:g} s" * outcome.is_open()]
    lines += [f"stuck at {each}" for each in outcome.stuck]
    return "\n".join([*lines, *(f"note: {each}" for each in outcome.notes)])


def _haves(lemmas: Sequence[Lemma]) -> str:
    return "".join(f"{each.text(f'have {each.name}')}\n" for each in lemmas)


def _assumed(proof: Tactics) -> str:
    return _haves([replace(each, proof=SORRY) for each in proof.lemmas])


def _nested(proof: Tactics) -> str:
    """Each lemma within the proof that cites it."""
    inner = [replace(each, proof=Tactics(_nested(each.proof))) for each in proof.lemmas]
    return _haves(inner) + proof.text
