"""A trained agent plays the Peano environment: depth first, in its policy's order, with undo.

    lemmata bootstrap --config-name bootstrap_quick hydra.run.dir=outputs/quick
    python examples/play_peano.py outputs/quick

It plays its theory's shipped statements, and so does a player who takes the moves as they come.
"""

import argparse
from collections.abc import Callable
from functools import partial

from lemmata import Agent, Theory
from lemmata.envs import Action, Problem, Progress, ProofEnv, rank_moves

Policy = Callable[[ProofEnv], list[str]]


def trained(agent: Agent, env: ProofEnv) -> list[str]:
    return [move for move, _ in rank_moves(agent, env)]


def explore(env: ProofEnv, policy: Policy, detours: int, max_depth: int) -> None:
    """Follows the policy, but may pass over its first choice `detours` times in all."""
    for passed, move in enumerate(policy(env)[: detours + 1]):
        _, _, state, _, done, info = env.step(Action.run_tactic(move))
        if not done and info.progress != Progress.FAILED:
            if state.depth < max_depth:
                explore(env, policy, detours - passed, max_depth)
            env.step(Action.backtrack())
        if env.done:
            return


def proves(problem: Problem, policy: Policy, steps: int, max_depth: int) -> bool:
    with ProofEnv(problem, max_steps=steps) as env:
        for detours in range(steps):
            if not env.done:
                explore(env, policy, detours, max_depth)
        return env.proved


def shipped_statements(theory: Theory) -> list[str]:
    lines = (line for path in theory.statement_sets for line in path.read_text().splitlines())
    kept = (line.strip().removesuffix(".") for line in lines if not line.startswith("#"))
    return [line.rpartition(". ")[2] for line in kept if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", help="a checkpoint or run directory")
    parser.add_argument("--steps", type=int, default=300, help="for one statement")
    parser.add_argument("--depth", type=int, default=20)
    options = parser.parse_args()

    agent = Agent.load(options.agent)
    statements = shipped_statements(Theory.load(agent.theory.name))
    problems = [Problem.from_statement("peano", s, theory=agent.theory) for s in statements]
    policies: dict[str, Policy] = {"trained": partial(trained, agent), "untrained": ProofEnv.moves}
    for name, policy in policies.items():
        proved = sum(proves(each, policy, options.steps, options.depth) for each in problems)
        print(f"{name}: {proved} of {len(problems)} proved within {options.steps} steps")


if __name__ == "__main__":
    main()
