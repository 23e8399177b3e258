"""Rounds of growing effort at a theory's goals: try them, pose what might help, and prove that.

Work is counted, so a campaign takes the same course on any machine, and the clock only stops it.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lemmata.aim.conjectures import STUCK, Conjecture, Conjectures
from lemmata.aim.effort import Effort
from lemmata.aim.exploration import Exploration
from lemmata.aim.settings import Plan
from lemmata.aim.stock import Stock, extended, leftovers
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import Proof, SearchResult
from lemmata.prover.saturation import Saturation
from lemmata.prover.settings import SearchSettings

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

# The demand for a stuck subgoal, by whose it is.
_FROM_GOAL, _FROM_WANTED = 3, 2
# In the first round, and then in addition for each further one.
_SUBGOALS, _MORE_SUBGOALS = 6, 2
_ASSUMED, _MORE_ASSUMED = 40, 10
_SATURATED = 30
# Most goals are true and soon proved, so the hunt starts so many times smaller than its share.
_MAX_HUNT_GROWTH = 4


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
    """`seconds_left` is asked often. `agent` guides the searches and poses conjectures."""

    def __init__(
        self,
        theory: Theory,
        goals: Sequence[Goal],
        seconds_left: Callable[[], float],
        *,
        seed: int = 0,
        plan: Plan | None = None,
        agent: Agent | None = None,
        on_settled: Callable[[Goal], None] = lambda _: None,
    ) -> None:
        self.goals, self._plan = goals, plan or Plan()
        self.stock = Stock(theory, (goal.name for goal in goals))
        self.conjectures = Conjectures(self.stock, self._plan)
        self._on_settled = on_settled
        settings = SearchSettings(seed=seed, max_lessons=0)
        settings.max_hindsight *= self._plan.hindsight
        self.effort = Effort(settings, self._plan.growth, seconds_left, agent)
        # A goal has searches of its own, however a source words it.
        for forms in leftovers(theory, [goal.statement for goal in goals]):
            if forms and len(forms) == 1:
                self.conjectures.close(forms[0])
        self._exploration = Exploration(theory, self.conjectures, self._plan)
        self.saturation: Saturation | None = None
        if self._plan.saturation and not theory.engine.has_datatypes():
            statements = [goal.statement for goal in goals]
            self.saturation = Saturation(theory, statements, self.stock.new_prefix())

    def play_round(self) -> None:
        """Raises `Stopped` when the time is up. What was settled by then stands."""
        if self._plan.pretrained and self.effort.round == self._plan.pretrained_round:
            self.effort.call_pretrained()
        self._saturate()
        for goal in self._open():
            self._attempt(goal)
        if self._open() or not self.goals:
            self._pose()
        if self.saturation is not None and not self.goals:
            self._saturate_conjectures()
        for goal in self._open() if self._plan.is_lazy else []:
            self._attempt_lazily(goal)
        for goal in self._open():
            self._hunt(goal)
        self._sweep()
        self.effort.round += 1

    def is_spent(self) -> bool:
        """Without goals, whether further rounds would find nothing to try."""
        return self.effort.round > 0 and self._exploration.is_done() and not any(self.conjectures)

    def _open(self) -> list[Goal]:
        return [goal for goal in self.goals if goal.is_open()]

    def _saturate(self) -> None:
        for work in self.effort.slices(self._plan.saturation_work):
            if self.saturation is None or self.saturation.is_done():
                return
            for lemmas, proof in self.saturation.advance(work):
                self.stock.add_derived(lemmas, self.effort.round)
                for goal in self.goals:
                    if goal.is_open() and goal.statement == proof.statement:
                        self._settle(goal, proof)

    def _saturate_conjectures(self) -> None:
        """With no goal, the likeliest conjectures take their place."""
        likely = heapq.nsmallest(
            self.effort.scaled(_SATURATED), self.conjectures, self.conjectures.doubt
        )
        statements = [each.statement for each in likely]
        saturation = Saturation(self.stock.theory, statements, self.stock.new_prefix())
        for work in self.effort.slices(self._plan.saturation_work):
            if not statements or saturation.is_done():
                return
            for lemmas, proof in saturation.advance(work):
                self.stock.add_derived(lemmas, self.effort.round)
                self._admit(proof)

    def _rules_for(self, attempt: int) -> Theory:
        if attempt < 2 or attempt % 2:
            return self.stock.rules
        return self.stock.without_some(
            self._plan.left_out, self.effort.settings.seed + self.effort.expansions
        )

    def _attempt(self, goal: Goal) -> None:
        if self.effort.round == 0:
            analyser = Analyser(self.stock.theory, self.effort.settings)
            self._refute(goal, analyser.counterexamples([goal.statement])[0])
        if not goal.is_open():
            return
        nodes, subgoals = self._plan.goal_nodes, _SUBGOALS + _MORE_SUBGOALS * self.effort.round
        rules = self._rules_for(self.effort.round)
        result = self.effort.search(rules, goal.statement, self.effort.scaled(nodes), subgoals)
        goal.expansions = self.effort.expansions
        if result.found:
            self._settle(goal, result.found)
        else:
            goal.stuck = result.subgoals or goal.stuck
            self._harvest(result, _FROM_GOAL)

    def _hunt(self, goal: Goal) -> None:
        """Expansions take longer in a large theory, so it gets more turns to keep its share."""
        theory, effort = self.stock.theory, self.effort
        per_rule = self._plan.hunt_turns * min(2**effort.round, _MAX_HUNT_GROWTH)
        turns = effort.scaled(per_rule * len(theory.engine.assumptions()))
        analyser = Analyser(theory, effort.settings)
        self._refute(goal, analyser.hunt(goal.statement, effort.require_time(), turns))

    def _refute(self, goal: Goal, counterexample: str | None) -> None:
        if counterexample is not None:
            goal.counterexample = counterexample
            self._on_settled(goal)

    def _settle(self, goal: Goal, proof: Proof) -> None:
        goal.proof, goal.expansions = proof, self.effort.expansions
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
        self.stock.add(name, proof, self.effort.round, is_pinned)
        for each in self.conjectures:
            if each.pending and each in self.conjectures and self.stock.grounds(each.pending):
                self._admit(each.pending)
        for goal in self.goals:
            if goal.pending and goal.is_open() and self.stock.grounds(goal.pending):
                self._settle(goal, goal.pending)

    def _wanted(self) -> list[Conjecture]:
        return self.conjectures.wanted_by(goal.pending for goal in self._open() if goal.pending)

    def _pose(self) -> None:
        goals = self._open()
        stuck = [text for goal in goals for text in (goal.statement, *goal.stuck)]
        stuck += [each.statement for each in self._wanted()]
        self._exploration.pose(self.effort, [goal.statement for goal in goals], stuck)
        self._exploration.prompt(self.effort, self.stock.rules, stuck)
        # Every later proof is shorter for these.
        for each in self.conjectures:
            if each.is_pinned() and not each.tries and each in self.conjectures:
                self._try(each, self.conjectures.nodes(each))
                each.tries += 1

    def _sweep(self) -> None:
        """Tries the most promising conjectures. One is tried again only once a lemma is new."""
        end = self.effort.expansions + self.effort.scaled(self._plan.conjecture_nodes)
        tried: dict[str, int] = {}
        while self.effort.expansions < end and (self._open() or not self.goals):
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
        result = self.effort.search(self._rules_for(conjecture.tries), statement, nodes)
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
        end, done = (
            self.effort.expansions + self.effort.scaled(self._plan.pursuit_nodes),
            set[str](),
        )
        while goal.is_open() and goal.pending and self.effort.expansions < end:
            wanted = self.conjectures.wanted_by([goal.pending])
            if not (rest := [each for each in wanted if each.name not in done]):
                return
            done.add(rest[0].name)
            self._pursue(rest[0])

    def _pursue(self, conjecture: Conjecture) -> None:
        conjecture.demand += _FROM_WANTED
        self._try(conjecture, self.effort.scaled(self._plan.wanted_nodes))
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
            _ASSUMED + _MORE_ASSUMED * self.effort.round, laws, self.conjectures.doubt
        )
        beyond, rules = set(self._beyond(target, [it.statement for it in likely])), self.stock.rules
        for each in sorted(likely, key=lambda each: each.size):
            if each.statement in beyond or each.is_pinned():
                rules = extended(rules, each.name, each.statement, each.is_pinned()) or rules
        return self.effort.search(rules, target, self.effort.scaled(self._plan.lazy_nodes))
