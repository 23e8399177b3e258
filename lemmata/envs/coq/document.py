"""Bringing Coq to a point of a file or header, without running again what it has run."""

import bisect
import itertools
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient, Status, first_sentence
from lemmata.envs.coq.loaded import Loaded
from lemmata.envs.coq.sentences import Piece, joined
from lemmata.envs.problem import Problem
from lemmata.envs.process import Countdown
from lemmata.envs.provers import project_file

# Coq keeps about 3 kB of every proof that it forgets. A restart frees that, at a price that
# stays below this share of the time that the process has lived.
_VISITS_BEFORE_RESTART = 1000
_RESTART_SHARE = 0.05
_LOADING = re.compile(r"\b(?:Require|Load|Declare\s+ML)\b")


class _Point(NamedTuple):
    """Where Coq is after a sentence."""

    pieces: int
    state: int
    in_proof: bool


class Document:
    def __init__(self, client: CoqClient, clock: Countdown) -> None:
        self.client, self.loaded = client, Loaded(client, clock)
        self._born, self._visits, self._loading_seconds = time.monotonic(), 0, 0.0
        # The pieces that have run, and the point before the first sentence and after each.
        self._pieces: list[Piece] = []
        self._points = [_Point(0, client.root, False)]
        # Coq cannot truly go back before this many pieces.
        self._floor = 0

    def can_reach(self, wanted: Sequence[Piece]) -> bool:
        """Whether `go_to` would give what a new Coq does, and a new one is not due."""
        is_cheap = self._loading_seconds < _RESTART_SHARE * (time.monotonic() - self._born)
        if self._visits >= _VISITS_BEFORE_RESTART and is_cheap:
            return False
        is_above_floor = not self._floor or self._shared(wanted) >= self._floor
        return is_above_floor and not self.loaded.is_stale and self.client.process.is_fit

    def go_to(self, problem: Problem, wanted: Sequence[Piece], clock: Countdown) -> None:
        """Makes the tip a state in which just these pieces have run."""
        self._visits += 1
        kept = bisect.bisect(self._points, self._shared(wanted), key=lambda each: each.pieces)
        place = self._points[kept - 1].pieces
        if place == len(wanted) < len(self._pieces) and self._look_back(kept - 1, clock):
            return
        del self._pieces[place:], self._points[kept:]
        self.client.back_to(self._points[-1].state, clock.left())
        started = time.monotonic()
        while place < len(wanted):
            if _LOADING.search(wanted[place].bare):
                status, end = self._load(problem, wanted, place, clock)
            else:
                status, end = self.run(problem, wanted, place, clock)
            self._pieces += wanted[place:end]
            self._points.append(_Point(end, self.client.tip, bool(status.proof)))
            place = end
        self._loading_seconds += time.monotonic() - started

    def run(
        self, problem: Problem, pieces: Sequence[Piece], place: int, clock: Countdown
    ) -> tuple[Status, int]:
        """Runs the source's sentence that starts at `place`, and gives the place after it."""

        def attempt(sentence: Piece) -> Status:
            # Coq reads bytes, so strings that differ in the file would be the same here.
            if problem.file and "\ufffd" in sentence.code:
                raise Rejected("this sentence has a byte that is not UTF-8; save the file as UTF-8")
            return self.client.run(problem.source[sentence.start : sentence.end], clock.left())

        try:
            return first_sentence(pieces, place, attempt)
        except Rejected as error:
            if error.timed_out:
                raise
            line = problem.source.count("\n", 0, pieces[place].start) + 1
            where = f"{problem.file or 'header'}:{line}"
            raise InputError(f"{where}: {error}{_advice(problem, str(error))}") from None

    def sentences(self, pieces: Sequence[Piece]) -> list[Piece]:
        """The pieces, joined as Coq read them as far as it has."""
        shared = self._shared(pieces)
        ends = [each.pieces for each in self._points if each.pieces <= shared]
        return [*(joined(pieces[a:b]) for a, b in itertools.pairwise(ends)), *pieces[ends[-1] :]]

    def _shared(self, wanted: Sequence[Piece]) -> int:
        count = min(len(wanted), len(self._pieces))
        if wanted[:count] == self._pieces[:count]:
            return count
        return next((n for n in range(count) if wanted[n].code != self._pieces[n].code), count)

    def _load(
        self, problem: Problem, pieces: Sequence[Piece], place: int, clock: Countdown
    ) -> tuple[Status, int]:
        """Like `run`, and notes what the sentence loads."""
        # If it fails halfway, nobody knows what it has loaded.
        floor, self._floor = self._floor, place + 1
        status, end = self.run(problem, pieces, place, clock)
        self._floor = floor if self.loaded.note(status, clock) else end
        return status, end

    def _look_back(self, index: int, clock: Countdown) -> bool:
        """Editing at an earlier state forgets all later ones. `Back` only adds a copy of it."""
        points = self._points[index:]
        if points[0].in_proof or points[-1].in_proof:
            return False
        # It counts a proof's first and last sentence, and none between.
        later = sum(not (a.in_proof and b.in_proof) for a, b in itertools.pairwise(points))
        self.client.back_to(points[-1].state, clock.left())
        try:
            status = self.client.run(f"Back {later}.", clock.left())
        except Rejected:
            return False
        # Coq counts some commands inside proofs too, so where it lands is checked.
        landed = status.visited & {each.state for each in self._points[:-1]}
        return not status.proof and landed == {points[0].state}


def _advice(problem: Problem, message: str) -> str:
    if not re.search("Cannot find a physical path|Unable to locate library", message):
        return ""
    file = problem.project and project_file("coq", problem.project)
    if file:
        return f"\nBuild {problem.project} first: coq_makefile -f {file.name} -o Makefile && make"
    return "\nGive as the project a built folder whose _CoqProject maps this library"
