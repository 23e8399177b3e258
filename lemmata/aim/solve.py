"""A campaign at a problem's goals, against the clock."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lemmata._peano import InputError
from lemmata.agent.problems import load_problem
from lemmata.aim.campaign import Campaign, Goal
from lemmata.aim.effort import Stopped
from lemmata.aim.settings import Plan
from lemmata.aim.solution import Solved, solved
from lemmata.logic.scripts import free_names
from lemmata.logic.theory import NamedStatement, Theory

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent

DEFAULT_SECONDS = 60.0


@dataclass(frozen=True)
class Terms:
    """What holds for every file of one call."""

    timeout: float = DEFAULT_SECONDS
    seed: int = 0
    agent: Agent | None = None
    plan: Plan = field(default_factory=Plan)
    # Set from another thread, it ends the work as the time limit would.
    cancelled: threading.Event = field(default_factory=threading.Event)
    # Told of each round that ends with a goal open.
    on_round: Callable[[str | None, Campaign], None] = lambda _file, _campaign: None


def read_problem(path: str, terms: Terms) -> Theory:
    return load_problem(path, terms.agent).requiring_goals(path)


def solve_file(path: str, terms: Terms) -> Solved:
    started = time.monotonic()
    theory = read_problem(path, terms)
    return solve_goals(theory, theory.goals, terms, path, started)


def solve_goals(
    theory: Theory,
    stated: Sequence[NamedStatement],
    terms: Terms,
    file: str | None = None,
    started: float | None = None,
) -> Solved:
    begun, agent = started or time.monotonic(), terms.agent
    if agent is not None:
        agent.require_theory(theory)
        if not agent.big_steps and agent.network is not None:
            raise InputError("this agent learned without big steps, which `solve` needs")
    names = free_names(theory, (each.name for each in stated))
    goals = [Goal(name, theory.canonical(it.text)) for name, it in zip(names, stated, strict=True)]
    settled_after: dict[str, float] = {}

    def seconds_left() -> float:
        return -math.inf if terms.cancelled.is_set() else begun + terms.timeout - time.monotonic()

    campaign = Campaign(
        theory,
        goals,
        seconds_left,
        seed=terms.seed,
        plan=terms.plan,
        agent=agent,
        on_settled=lambda goal: settled_after.update({goal.name: time.monotonic() - begun}),
    )
    with suppress(Stopped):
        while any(goal.is_open() for goal in goals):
            if campaign.effort.round:
                terms.on_round(file, campaign)
            campaign.play_round()
    seconds = [settled_after.get(name, time.monotonic() - begun) for name in names]
    return solved(campaign, stated, seconds, file)
