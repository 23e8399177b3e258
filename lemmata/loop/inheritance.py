"""Starting a run from a checkpoint: what the agent decides, and what the config still does."""

from collections.abc import Collection
from dataclasses import asdict

from lemmata._peano import InputError
from lemmata.logic.theory import Theory, shipped_theories
from lemmata.run.config.schema import Config
from lemmata.run.inputs import is_problem_file


def inherit(config: Config, chosen: Collection[str]) -> Theory:
    """Gives the run's theory, and writes the agent's network and steps into the config.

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

    is_chosen = "theory.name" in chosen or "theory.path" in chosen
    is_of_goals = not is_chosen and agent.is_portable() and is_problem_file(config.goals or "")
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
