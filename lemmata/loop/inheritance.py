"""Starting a run from a checkpoint: what the agent decides, and what the config still does."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from lemmata._peano import InputError
from lemmata.logic.files import is_problem_file
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import Theory, shipped_theories
from lemmata.run.config.schema import Config

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


def inherit_network(config: Config, chosen: Collection[str]) -> Agent:
    """Gives the agent, and writes its network and steps into the config.

    `chosen` are the keys that the user has set. They must agree with the agent.
    """
    from lemmata.agent.agent import Agent

    agent, policy = Agent.load(config.agent_path or ""), config.agent.policy
    if not agent.big_steps and "agent.search.big_steps" not in chosen:
        config.agent.search.big_steps = False
    if agent.network is None:
        policy.type = "Uniform"
    elif policy.type == "LM":
        for name, size in asdict(agent.network.shape).items():
            if f"agent.policy.{name}" in chosen and getattr(policy, name) != size:
                raise InputError(
                    f"{config.agent_path} has {name} {size}, "
                    f"but agent.policy.{name} is {getattr(policy, name)}"
                )
            setattr(policy, name, size)
    return agent


def inherit(config: Config, chosen: Collection[str]) -> Theory:
    """Does the same, and gives the run's theory."""
    agent = inherit_network(config, chosen)
    is_chosen = "theory.name" in chosen or "theory.path" in chosen
    is_of_goals = not is_chosen and agent.is_portable() and _has_own_theory(config.goals, agent)
    if is_of_goals:
        config.theory.path = config.goals
    if is_chosen or is_of_goals:
        theory = config.theory.load()
        agent.require_theory(theory)
        return theory
    record = agent.theory.record()
    record["premises"] = config.theory.premises or record["premises"]
    theory = Theory.from_record(record)
    if theory.name in shipped_theories():
        shipped = Theory.load(theory.name)
        if shipped.engine.assumptions() == theory.engine.assumptions():
            theory.statement_sets = shipped.statement_sets
    return theory


def _has_own_theory(goals: str | None, agent: Agent) -> bool:
    """A statement file may end as a problem file does."""
    if goals is None or not is_problem_file(goals):
        return False
    try:
        read_statements(Path(goals).expanduser(), agent.theory)
    except InputError:
        return True
    return False
