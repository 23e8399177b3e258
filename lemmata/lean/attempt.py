"""One turn at one goal: read it, have the engine solve it, and say the result in Lean.

Where the engine fails, Lean's automation tries the goal, and the conjectures that the engine is
stuck at. Those that it proves are premises in the next turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import groupby

from lemmata._peano import EngineError, InputError
from lemmata.aim.solution import Solution
from lemmata.aim.solve import Terms
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.lean.counterexamples import confirmed
from lemmata.lean.members import membership_laws
from lemmata.lean.place import Place, Tactics, Target
from lemmata.lean.problem import Problem
from lemmata.lean.rendering import Renderer
from lemmata.lean.search import improved, solution_of
from lemmata.lean.statements import TRUE, Claim, claim_of
from lemmata.lean.stating import stated
from lemmata.lean.steps import Step, steps_of
from lemmata.lean.translation import Translation, with_premises
from lemmata.lean.trials import Failures, Trials
from lemmata.logic.scripts import Theorem
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.settings import MAX_SEED, Tuning

# A proof that is found at the last moment still gets so many seconds to be made short.
_RENDERING_SECONDS = 15.0
# The engine's time in the first turn, and by how much each turn's exceeds that of the one before.
_FIRST_SECONDS, _GROWTH = 1.0, 3.0
# While Lean's automation has proofs left to try, the part of a goal's time that is kept for it.
_AUTOMATION_SHARE = 1 / 3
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
    failures: Failures = field(default_factory=dict)
    # The engine's conjectures that Lean's automation has proved.
    premises: list[str] = field(default_factory=list)
    # Whether the engine found a proof, whatever Lean made of it.
    was_found: bool = False
    # Whether a further turn would end the same way for the engine, and for Lean's automation.
    is_engine_spent: bool = False
    is_automation_spent: bool = False

    def is_open(self) -> bool:
        is_spent = self.is_engine_spent and self.is_automation_spent
        return not (self.proof or self.counterexample or is_spent)

    def give_up(self, reason: str) -> None:
        self.notes.append(reason)
        self.is_engine_spent = self.is_automation_spent = True


@dataclass(frozen=True)
class Clock:
    terms: Terms
    seconds_left: Callable[[], float]
    # Of the time that is left, the most that is this goal's.
    share: float = 1.0

    def own_seconds(self) -> float:
        return self.share * self.seconds_left()

    def for_engine(self, outcome: Outcome) -> float:
        seconds = _usual_seconds(outcome)
        most = self.own_seconds() * (1 if outcome.is_automation_spent else 1 - _AUTOMATION_SHARE)
        # The next turn starts afresh, so one that would be no longer than this is of no use.
        return most if most < (2 if outcome.turns else 1) * seconds else seconds

    def for_automation(self, outcome: Outcome) -> float:
        return min(_usual_seconds(outcome), self.own_seconds())


def _usual_seconds(outcome: Outcome) -> float:
    return _FIRST_SECONDS * _GROWTH ** min(outcome.turns, 20)


def glance(place: Place, outcome: Outcome) -> None:
    """Tries the cases that the tester has at hand. The first turn tells of what goes wrong."""
    with _contained(Outcome()):
        turn = _Turn(place, outcome, is_bare=True)
        analyser = Analyser(turn.translation.theory, Tuning())
        turn.refute(analyser.counterexamples([str(turn.goal)])[0])


def take_turn(clock: Clock, place: Place, outcome: Outcome) -> None:
    with _contained(outcome):
        _Turn(place, outcome, is_bare=False).play(clock)
    outcome.turns += 1


@contextmanager
def _contained(outcome: Outcome) -> Iterator[None]:
    """Whatever goes wrong with one goal, the proofs of the others must not be lost."""
    try:
        yield
    except (Rejected, InputError, EngineError) as refusal:
        outcome.give_up(f"it cannot be worked on: {refusal}")
    except ProverLost:
        raise
    except Exception as fault:
        outcome.give_up(f"Lemmata failed on it, which is a bug: {fault!r}")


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
        steps = groupby(problem.introduced, key=lambda each: each[0])
        self._target = Target(
            "",
            {ours: written[its] for ours, its in self._originals.items() if its in written},
            place.try_goal,
            problem.hints.derivations,
            "".join(f"{tactic} {' '.join(it for _, it in names)}\n" for tactic, names in steps),
        )

    def refute(self, evidence: str | None) -> None:
        if evidence:
            self._outcome.counterexample = confirmed(
                self._place, self._problem, self.goal, self._originals, evidence
            )

    def play(self, clock: Clock) -> None:
        outcome, place = self._outcome, self._place
        outcome.notes = list(dict.fromkeys([*self.translation.notes, *outcome.notes]))
        theory, known = self.translation.with_known(self._problem.known)
        trials = Trials(not place.has_local_lemmas, clock.terms.cancelled.is_set, outcome.failures)
        renderer = Renderer(place, self.translation, known, trials)
        renderer.add_theorems(self._premises())
        stuck: Sequence[str] = []
        outcome.is_engine_spent |= not self._problem.goals
        if not outcome.is_engine_spent:
            stuck = self._search(with_premises(theory, self._premises()), clock, renderer, trials)
        if not (outcome.proof or outcome.counterexample):
            self._automate(stuck, clock, renderer, trials)

    def _automate(
        self, stuck: Sequence[str], clock: Clock, renderer: Renderer, trials: Trials
    ) -> None:
        """Lean's part: the goal, then conjectures, and the goal again if any of those holds."""
        outcome = self._outcome

        def try_goal() -> None:
            trials.allow(clock.for_automation(outcome))
            self._restate_premises(renderer)
            outcome.proof = renderer.unaided(self.goal, self._target)
            outcome.is_automation_spent = trials.has_time()

        try_goal()
        if outcome.proof:
            return
        trials.allow(clock.for_automation(outcome))
        conjectures = dict.fromkeys([*membership_laws(self.translation, self.goal), *stuck])
        new = (it for it in conjectures if it not in (str(self.goal), *outcome.premises))
        if proved := [each for each in new if renderer.lemma(Theorem("", each, []))]:
            outcome.premises += proved
            try_goal()
        shown = (self._shown(each) for each in stuck if each not in proved)
        outcome.stuck = list(dict.fromkeys(filter(None, shown))) or outcome.stuck

    def _premises(self) -> list[Theorem]:
        return [Theorem(f"premise_{n}", it, []) for n, it in enumerate(self._outcome.premises)]

    def _restate_premises(self, renderer: Renderer) -> None:
        """A lemma is not kept between turns, since another theorem may have taken its name."""
        for each in self._premises():
            renderer.lemma(each)

    def _search(
        self, theory: Theory, clock: Clock, renderer: Renderer, trials: Trials
    ) -> Sequence[str]:
        """The engine's part. Gives the statements that it is stuck at."""
        outcome = self._outcome
        terms = replace(
            clock.terms,
            timeout=clock.for_engine(outcome),
            seed=(clock.terms.seed + outcome.turns) % (MAX_SEED + 1),
            agent=None,
            on_round=lambda _file, _campaign: None,
        )
        solution = solution_of(theory, self.goal, terms)
        outcome.expansions += solution.expansions
        outcome.is_engine_spent = solution.stop in ("refuted", "exhausted")
        self.refute(solution.counterexample)
        if solution.counterexample and not (outcome.counterexample or outcome.notes):
            outcome.notes.append("the engine found a counterexample, and Lean did not confirm it")
        if solution.found:
            trials.allow(max(_RENDERING_SECONDS, clock.own_seconds()))
            outcome.was_found = True
            self._restate_premises(renderer)
            outcome.proof = renderer.direct_proof(self._step(solution, renderer), self._target)
        if solution.found and not outcome.proof:
            better = improved(solution, theory, self.goal, terms)
            proof = renderer.proof(self._step(better, renderer), self._target)
            outcome.proof = proof and renderer.shortcut(self.goal, proof, self._target)
            outcome.is_engine_spent = outcome.turns >= _TURNS_AFTER_REFUSAL
        return solution.stuck

    def _step(self, solution: Solution, renderer: Renderer) -> Step:
        assert solution.found
        renderer.add_theorems(solution.lemma_proofs)
        return steps_of(str(self.goal), solution.found.script)

    def _shown(self, statement: str) -> str | None:
        with suppress(Rejected, ValueError):
            claim = claim_of(statement).with_plain_absurdity()
            return stated(self._place, self._problem, claim)[0].statement
        return None
