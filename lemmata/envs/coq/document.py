"""Bringing Coq to a point of a file or header, without running again what it has run."""

import itertools
import re
import time
from collections.abc import Sequence

from lemmata._peano import InputError
from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient
from lemmata.envs.coq.sentences import Sentence
from lemmata.envs.problem import Problem
from lemmata.envs.process import Countdown

# Coq keeps about 3 kB of every proof that it forgets. A restart frees that, at a price that
# stays below this share of the time that the process has lived.
_VISITS_BEFORE_RESTART = 1000
_RESTART_SHARE = 0.05


class Document:
    def __init__(self, client: CoqClient) -> None:
        self._client = client
        self._born, self._visits, self._loading_seconds = time.monotonic(), 0, 0.0
        # The sentences that have run, and the state before the first and after each.
        self._codes: list[str] = []
        self._states = [client.root]
        self._in_proof = [False]

    @property
    def is_worn(self) -> bool:
        is_cheap = self._loading_seconds < _RESTART_SHARE * (time.monotonic() - self._born)
        return self._visits >= _VISITS_BEFORE_RESTART and is_cheap

    def go_to(self, problem: Problem, wanted: Sequence[Sentence], clock: Countdown) -> None:
        """Makes the tip a state in which just these sentences have run."""
        self._visits += 1
        codes = [sentence.code for sentence in wanted]
        shared = min(len(codes), len(self._codes))
        if codes[:shared] != self._codes[:shared]:
            shared = next(n for n in range(shared) if codes[n] != self._codes[n])
        elif shared < len(self._codes) and self._look_back(shared, clock):
            return
        del self._codes[shared:], self._states[shared + 1 :], self._in_proof[shared + 1 :]
        self._client.back_to(self._states[-1], clock.left())
        for sentence in wanted[shared:]:
            started = time.monotonic()
            is_in_proof = run_sentence(self._client, problem, sentence, clock)
            self._loading_seconds += time.monotonic() - started
            self._codes.append(sentence.code)
            self._states.append(self._client.tip)
            self._in_proof.append(is_in_proof)

    def _look_back(self, place: int, clock: Countdown) -> bool:
        """Editing at an earlier state forgets all later ones. `Back` only adds a copy of it."""
        if self._in_proof[place] or self._in_proof[-1]:
            return False
        # It counts a proof's first and last sentence, and none between.
        later = sum(not all(pair) for pair in itertools.pairwise(self._in_proof[place:]))
        self._client.back_to(self._states[-1], clock.left())
        try:
            self._client.add(f"Back {later}.", clock.left())
            is_in_proof, visited = self._client.execute(clock.left())
        except Rejected:
            return False
        # Coq counts some commands inside proofs too, so where it lands is checked.
        return not is_in_proof and visited & set(self._states[:-1]) == {self._states[place]}


def run_sentence(client: CoqClient, problem: Problem, sentence: Sentence, clock: Countdown) -> bool:
    """Runs a sentence of the problem's source. Whether a proof is open after it."""
    try:
        client.add(sentence.code, clock.left())
        return client.execute(clock.left())[0]
    except Rejected as error:
        if error.timed_out:
            raise
        line = problem.source.count("\n", 0, sentence.start) + 1
        advice = ""
        if re.search("Cannot find a physical path|Unable to locate library", str(error)):
            folder = problem.project
            advice = (
                f"\nBuild {folder} first: coq_makefile -f _CoqProject -o Makefile && make"
                if folder
                else "\nGive as the project a built folder whose _CoqProject maps this library"
            )
        raise InputError(f"{problem.file or 'header'}:{line}: {error}{advice}") from None
