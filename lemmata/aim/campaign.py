"""Rounds of growing effort at a theory's goals: try them, pose what might help, and prove that.

Work is counted, so a campaign takes the same course on any machine, and the clock only stops it.
"""

from __future__ import annotations

import dataclasses
import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lemmata._peano import EngineError, Explorer
from lemmata.aim.conjectures import ALGEBRA, LAWS, SPECULATED, STUCK, Conjecture, Conjectures
from lemmata.aim.settings import Plan
from lemmata.aim.stock import Stock, extended, leftovers
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import Proof, SearchResult
from lemmata.prover.saturation import Saturation
from lemmata.prover.search import search_unscored
from lemmata.prover.settings import MAX_NODES, MAX_SEED, SearchSettings

if TYPE_CHECKING:
    from lemmata.agent.inference import StateJudge

# The demand for a conjecture, by who asks.
_FROM_GOAL, _FROM_WANTED, _FROM_SPECULATION, _FROM_ALGEBRA = 3, 2, 3, 7
# Of the explorer's work, between two looks at the clock.
_SLICE = 30_000
# In the first round, and then in addition for each further one.
_SUBGOALS, _MORE_SUBGOALS = 6, 2
_ASSUMED, _MORE_ASSUMED = 40, 10
# How many conjectures at which other searches were stuck are a base for speculation.
_OTHERS_SPECULATED = 20


class Stopped(Exception):
    """The time is up."""


@dataclass
class Goal:
    # That of its theorem in a Peano file.
    name: str
    # In canonical form.
    statement: str
    proof: Proof | None = None
    counterexample: str | None = None
    # A proof that cites conjectures.
    pending: Proof | None = None
    # The smallest subgoals that its last search left open.
    stuck: list[str] = field(default_factory=list)
    # Those of the whole campaign, when the goal was settled or last tried.
    expansions: int = 0

    def is_open(self) -> bool:
        return self.proof is None and self.counterexample is None


class Campaign:
    """`seconds_left` is asked often. `judge` gives the network for a theory with lemmas, if any."""

    def __init__(
        self,
        theory: Theory,
        goals: Sequence[Goal],
        seconds_left: Callable[[], float],
        *,
        seed: int = 0,
        plan: Plan | None = None,
        judge: Callable[[Theory], StateJudge | None] = lambda _: None,
        on_settled: Callable[[Goal], None] = lambda _: None,
    ) -> None:
        self.goals, self._plan = goals, plan or Plan()
        self.stock = Stock(theory, (goal.name for goal in goals))
        self.conjectures = Conjectures(self.stock, self._plan)
        self.round = self.expansions = 0
        self._seconds_left, self._judge, self._on_settled = seconds_left, judge, on_settled
        self._settings = SearchSettings(seed=seed, max_lessons=0)
        # A goal has searches of its own, however a source words it.
        for forms in leftovers(theory, [goal.statement for goal in goals]):
            if forms and len(forms) == 1:
                self.conjectures.close(forms[0])
        self._explorer: Explorer | None = None
        self.saturation: Saturation | None = None
        if self._plan.saturation and not theory.engine.has_datatypes():
            self.saturation = Saturation(theory, [goal.statement for goal in goals], "derived_")

    def play_round(self) -> None:
        """Raises `Stopped` when the time is up. What was settled by then stands."""
        self._saturate()
        for goal in self._open():
            self._attempt(goal)
        if self._open() or not self.goals:
            self._pose()
            self._sweep()
        for goal in self._open() if self._plan.is_lazy else []:
            self._attempt_lazily(goal)
        for goal in self._open():
            self._hunt(goal)
        self.round += 1

    def is_spent(self) -> bool:
        """Without goals, whether further rounds would find nothing to try."""
        is_explored = self._explorer is None or self._explorer.is_done()
        return self.round > 0 and is_explored and not any(self.conjectures)

    def _open(self) -> list[Goal]:
        return [goal for goal in self.goals if goal.is_open()]

    def _scaled(self, amount: float) -> int:
        return math.ceil(min(amount * self._plan.growth ** min(self.round, 100), MAX_NODES))

    def _require_time(self) -> float:
        if (left := self._seconds_left()) <= 0:
            raise Stopped
        return left

    def _search(self, rules: Theory, statement: str, nodes: int, subgoals: int = 3) -> SearchResult:
        self._require_time()
        settings = dataclasses.replace(
            self._settings,
            expansions=min(nodes, MAX_NODES),
            seed=(self._settings.seed + self.round) % (MAX_SEED + 1),
            max_subgoals=subgoals,
            max_hindsight=self._settings.max_hindsight if self._plan.hindsight else 0,
        )
        [result] = search_unscored(
            rules,
            [statement],
            settings,
            self._judge(rules),
            interrupts=lambda: self._seconds_left() <= 0,
        )
        if result.error is not None and "too large" not in result.error:
            raise EngineError(result.error)
        # A search that ends at once must count too, or a round might never end.
        self.expansions += max(result.expansions, 1)
        return result

    def _saturate(self) -> None:
        for work in self._slices(self._plan.saturation_work):
            if self.saturation is None or self.saturation.is_done():
                return
            for lemmas, proof in self.saturation.advance(work):
                self.stock.add_derived(lemmas, self.round)
                for goal in self.goals:
                    if goal.is_open() and goal.statement == proof.statement:
                        self._settle(goal, proof)

    def _rules_for(self, attempt: int) -> Theory:
        if attempt < 2 or attempt % 2:
            return self.stock.rules
        return self.stock.without_some(self._plan.left_out, self._settings.seed + self.expansions)

    def _attempt(self, goal: Goal) -> None:
        if self.round == 0:
            analyser = Analyser(self.stock.theory, self._settings)
            self._refute(goal, analyser.counterexamples([goal.statement])[0])
        if not goal.is_open():
            return
        nodes, subgoals = self._plan.goal_nodes, _SUBGOALS + _MORE_SUBGOALS * self.round
        rules = self._rules_for(self.round)
        result = self._search(rules, goal.statement, self._scaled(nodes), subgoals)
        goal.expansions = self.expansions
        if result.found:
            self._settle(goal, result.found)
        else:
            goal.stuck = result.subgoals or goal.stuck
            self._harvest(result, _FROM_GOAL)

    def _hunt(self, goal: Goal) -> None:
        analyser, turns = Analyser(self.stock.theory, self._settings), self._plan.hunt_turns
        self._refute(goal, analyser.hunt(goal.statement, self._require_time(), self._scaled(turns)))

    def _refute(self, goal: Goal, counterexample: str | None) -> None:
        if counterexample is not None:
            goal.counterexample = counterexample
            self._on_settled(goal)

    def _settle(self, goal: Goal, proof: Proof) -> None:
        goal.proof, goal.expansions = proof, self.expansions
        self._on_settled(goal)
        self._add(goal.name, proof)

    def _harvest(self, result: SearchResult, demand: int) -> None:
        for proof in filter(self.stock.grounds, result.hindsight):
            size = self.stock.theory.statement(proof.statement).size
            if size <= self._plan.max_hindsight_size or self.conjectures.get(proof.statement):
                self._admit(proof)
        if self._plan.stuck:
            self.conjectures.pose(self._beyond(result.statement, result.subgoals), STUCK, demand)

    def _beyond(self, target: str, statements: Sequence[str]) -> list[str]:
        """Those that say more than `target`. Its own search proves its mere instances."""
        given = self.stock.rules
        for form in (leftovers(given, [target])[0] or []) if statements else []:
            given = extended(given, self.stock.new_name(), form) or given
        left = leftovers(given, statements)
        return [text for text, rest in zip(statements, left, strict=True) if rest]

    def _admit(self, proof: Proof) -> None:
        if conjecture := self.conjectures.close(proof.statement):
            self._add(conjecture.name, proof, conjecture.is_pinned())
        elif self.stock.is_new(proof.statement):
            self._add(self.stock.new_name(), proof)

    def _add(self, name: str, proof: Proof, is_pinned: bool = False) -> None:
        self.stock.add(name, proof, self.round, is_pinned)
        for each in self.conjectures:
            if each.pending and each in self.conjectures and self.stock.grounds(each.pending):
                self._admit(each.pending)
        for goal in self.goals:
            if goal.pending and goal.is_open() and self.stock.grounds(goal.pending):
                self._settle(goal, goal.pending)

    def _wanted(self) -> list[Conjecture]:
        return self.conjectures.wanted_by(goal.pending for goal in self._open() if goal.pending)

    def _pose(self) -> None:
        plan, theory, goals = self._plan, self.stock.theory, self._open()
        if not theory.engine.declares("=") or theory.engine.tester() is None:
            return
        if self._explorer is None:
            self._explorer = Explorer(theory.engine, [goal.statement for goal in goals])
            algebra = self._explorer.algebra() if plan.laws else []
            self.conjectures.pose(algebra, ALGEBRA, _FROM_ALGEBRA)
        for work in self._slices(plan.enumeration if plan.laws else 0):
            self.conjectures.pose(self._explorer.enumerate(work), LAWS)
        others = [each for each in self.conjectures if each.source == STUCK]
        others = heapq.nsmallest(_OTHERS_SPECULATED, others, key=self.conjectures.doubt)
        stuck = [text for goal in goals for text in (goal.statement, *goal.stuck)]
        stuck += [each.statement for each in (*self._wanted(), *others)]
        for work in self._slices(plan.speculation_work if plan.speculation else 0):
            laws = self._explorer.speculate(stuck, self._scaled(plan.speculation_depth), work)
            self.conjectures.pose(laws, SPECULATED, _FROM_SPECULATION)

    def _slices(self, amount: float) -> Iterator[int]:
        total = self._scaled(amount)
        for done in range(0, total, _SLICE):
            self._require_time()
            yield min(_SLICE, total - done)

    def _sweep(self) -> None:
        """Tries the most promising conjectures. One is tried again only once a lemma is new."""
        end = self.expansions + self._scaled(self._plan.conjecture_nodes)
        tried: dict[str, int] = {}
        while self.expansions < end and (self._open() or not self.goals):
            known = len(self.stock.lemmas)
            waiting = [each for each in self.conjectures if tried.get(each.name) != known]
            if not waiting:
                return
            best = min(waiting, key=self.conjectures.cost)
            tried[best.name] = known
            self._try(best, self.conjectures.nodes(best))
            best.tries += 1

    def _try(self, conjecture: Conjecture, nodes: int) -> None:
        statement, is_wanted = conjecture.statement, conjecture in self._wanted()
        [left] = leftovers(self.stock.rules, [statement])
        # As a rule it would never match, since the lemmas rewrite its terms first.
        if left is not None and left != [statement] and not (is_wanted or conjecture.is_pinned()):
            self.conjectures.close(statement)
            self.conjectures.pose(left, conjecture.source, conjecture.demand)
            return
        result = self._search(self._rules_for(conjecture.tries), statement, nodes)
        if result.found:
            self._admit(result.found)
        elif result.stop == "exhausted":
            self.conjectures.close(statement)
        else:
            self._harvest(result, _FROM_WANTED if is_wanted else 0)

    def _attempt_lazily(self, goal: Goal) -> None:
        """Assumes the conjectures, and then works on those that a proof cites."""
        if not goal.is_open():
            return
        result = self._search_assuming(list(self.conjectures), goal.statement)
        if result.found and self.stock.grounds(result.found):
            return self._settle(goal, result.found)
        goal.pending = result.found or goal.pending
        self._harvest(result, _FROM_WANTED)
        end, done = self.expansions + self._scaled(self._plan.pursuit_nodes), set[str]()
        while goal.is_open() and goal.pending and self.expansions < end:
            wanted = self.conjectures.wanted_by([goal.pending])
            if not (rest := [each for each in wanted if each.name not in done]):
                return
            done.add(rest[0].name)
            self._pursue(rest[0])

    def _pursue(self, conjecture: Conjecture) -> None:
        conjecture.demand += _FROM_WANTED
        self._try(conjecture, self._scaled(self._plan.wanted_nodes))
        if conjecture not in self.conjectures:
            return
        conjecture.tries = max(conjecture.tries, 1)
        lower = [each for each in self.conjectures if each.rank < conjecture.rank]
        if found := self._search_assuming(lower, conjecture.statement).found:
            conjecture.pending = found
            if self.stock.grounds(found):
                self._admit(found)

    def _search_assuming(self, conjectures: Sequence[Conjecture], target: str) -> SearchResult:
        # Search reaches a stuck subgoal by itself, so to assume one would only put off its proof.
        laws = [each for each in conjectures if each.source != STUCK]
        likely = heapq.nsmallest(
            _ASSUMED + _MORE_ASSUMED * self.round, laws, self.conjectures.doubt
        )
        beyond, rules = set(self._beyond(target, [it.statement for it in likely])), self.stock.rules
        for each in sorted(likely, key=lambda each: each.size):
            if each.statement in beyond or each.is_pinned():
                rules = extended(rules, each.name, each.statement, each.is_pinned()) or rules
        return self._search(rules, target, self._scaled(self._plan.lazy_nodes))
