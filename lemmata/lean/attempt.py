"""One turn at one goal: read it, have the engine solve it, and say the result in Lean."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from lemmata._peano import EngineError, InputError
from lemmata.aim.solution import Solution
from lemmata.aim.solve import Terms
from lemmata.envs.backend import Rejected
from lemmata.lean.counterexamples import confirmed
from lemmata.lean.place import Place, Tactics, Target
from lemmata.lean.problem import Problem
from lemmata.lean.rendering import Renderer
from lemmata.lean.search import best_solution
from lemmata.lean.statements import TRUE, Claim, claim_of
from lemmata.lean.stating import stated
from lemmata.lean.steps import steps_of
from lemmata.lean.translation import Translation
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.settings import MAX_SEED, Tuning

# A proof that is found at the last moment still gets so many seconds to be made short.
_RENDERING_SECONDS = 15.0
# The engine's time in the first turn, and by how much each turn's exceeds that of the one before.
_FIRST_SECONDS, _GROWTH = 1.0, 3.0
# Of a goal's time, what goes to Lean's automation in a turn at which the engine has failed.
_UNAIDED_SHARE = 0.25
# Another seed may give a proof that Lean takes.
_TURNS_AFTER_REFUSAL = 2


@dataclass
class Outcome:
    """What the turns so far have made of a goal."""

    proof: Tactics | None = None
    counterexample: str | None = None
    stuck: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    expansions: int = 0
    turns: int = 0
    # The proofs that Lean's automation has failed at, unaided.
    tried: set[Tactics] = field(default_factory=set)
    # Whether the engine found a proof, whatever Lean made of it.
    was_found: bool = False
    # A further turn would end the same way.
    is_hopeless: bool = False

    def is_open(self) -> bool:
        return not (self.proof or self.counterexample or self.is_hopeless)


@dataclass(frozen=True)
class Clock:
    terms: Terms
    seconds_left: Callable[[], float]
    # Of the time that is left, the most that the engine may take in one turn.
    share: float = 1.0

    def own_seconds(self) -> float:
        return self.share * self.seconds_left()

    def for_engine(self, turns: int) -> float:
        seconds, most = _FIRST_SECONDS * _GROWTH ** min(turns, 20), self.own_seconds()
        # The next turn starts afresh, so one that would be no longer than this is of no use.
        return most if most < (2 if turns else 1) * seconds else seconds


def glance(place: Place, outcome: Outcome) -> None:
    """Tries the cases that the tester has at hand."""
    with suppress(Rejected, InputError):
        turn = _Turn(place, outcome, is_bare=True)
        analyser = Analyser(turn.translation.theory, Tuning())
        turn.refute(analyser.counterexamples([str(turn.goal)])[0])


def take_turn(clock: Clock, place: Place, outcome: Outcome) -> None:
    try:
        _Turn(place, outcome, is_bare=False).play(clock)
    except (Rejected, InputError, EngineError) as refusal:
        outcome.notes.append(f"it cannot be worked on: {refusal}")
        outcome.is_hopeless = True
    outcome.turns += 1


class _Turn:
    """With `is_bare`, the problem lacks the theorems that Lean has."""

    def __init__(self, place: Place, outcome: Outcome, is_bare: bool) -> None:
        self._place, self._outcome = place, outcome
        self._problem = problem = place.ask(Problem, "read", theorems=None, is_bare=is_bare)
        self.translation = Translation(problem)
        # Lean's automation may yet prove a goal that cannot be read.
        given = problem.goals[0][1] if problem.goals else Claim((), (), TRUE, TRUE)
        given = given.without_idle_variables()
        self.goal = claim_of(self.translation.theory.canonical(str(given)))
        pairs = zip(self.goal.variables, given.variables, strict=True)
        self._originals, written = {a[0]: b[0] for a, b in pairs}, dict(problem.written)
        self._target = Target(
            {ours: written[its] for ours, its in self._originals.items() if its in written},
            place.try_goal,
            f"intro {' '.join(problem.introduced)}\n" if problem.introduced else "",
        )

    def refute(self, evidence: str | None) -> None:
        if evidence:
            self._outcome.counterexample = confirmed(
                self._place, self._problem, self.goal, self._originals, evidence
            )

    def play(self, clock: Clock) -> None:
        outcome = self._outcome
        outcome.notes = list(self.translation.notes)
        theory, known = self.translation.with_known(self._problem.known)
        solution = self._solution(theory, clock)
        outcome.expansions += solution.expansions
        outcome.is_hopeless = solution.stop in ("refuted", "exhausted")
        if solution.found:
            seconds = max(_RENDERING_SECONDS, clock.seconds_left())
        else:
            seconds = clock.own_seconds() * (1 if outcome.is_hopeless else _UNAIDED_SHARE)
        end = time.monotonic() + seconds

        def has_time() -> bool:
            return time.monotonic() < end and not clock.terms.cancelled.is_set()

        renderer = Renderer(self._place, self.translation, known, solution.lemma_proofs, has_time)
        if solution.found:
            step = steps_of(str(self.goal), solution.found.script)
            outcome.proof, outcome.was_found = renderer.proof(step, self._target), True
            if outcome.proof is None:
                outcome.notes.append("the engine found a proof, and Lean refused it")
                outcome.is_hopeless = outcome.turns >= _TURNS_AFTER_REFUSAL
        self.refute(solution.counterexample)
        if outcome.proof or outcome.counterexample:
            return
        outcome.proof = renderer.unaided(self.goal, self._target, outcome.tried)
        outcome.stuck = [text for each in solution.stuck if (text := self._shown(each))]

    def _solution(self, theory: Theory, clock: Clock) -> Solution:
        if not self._problem.goals:
            return Solution("", "exhausted")
        turns = self._outcome.turns
        terms = dataclasses.replace(
            clock.terms,
            timeout=clock.for_engine(turns),
            seed=(clock.terms.seed + turns) % (MAX_SEED + 1),
            agent=None,
            on_round=lambda _file, _campaign: None,
        )
        return best_solution(theory, self.goal, terms)

    def _shown(self, statement: str) -> str | None:
        with suppress(Rejected, ValueError):
            return stated(self._place, self._problem, claim_of(statement), "")[0].statement
        return None
