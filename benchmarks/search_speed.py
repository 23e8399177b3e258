"""Expansions a second on one core, with a fresh model of 2 layers of width 128 and with none.

Searches the statement sets as an evaluation does. The time is the process's CPU time, and includes
the model, checking the proofs and scoring them.
"""

import argparse
import os
import time

from lemmata.agent.agent import Agent, use_threads
from lemmata.agent.settings import Shape
from lemmata.cluster.task import make_tasks
from lemmata.logic.statements import read_statements
from lemmata.logic.theory import Theory
from lemmata.prover.settings import DEFAULT_NODES, DEFAULT_TASK_SIZE, SearchSettings

THEORIES = ("propositional-logic", "nat-mul", "groups")


def measure(theory: Theory, agent: Agent | None, nodes: int) -> str:
    sets = [read_statements(path, theory) for path in theory.statement_sets]
    statements = [statement.text for each in sets for statement in each]
    settings = SearchSettings(expansions=nodes).without_harvest()
    tasks = make_tasks(theory, statements, settings, None, DEFAULT_TASK_SIZE)
    started = time.process_time()
    results = [result for task in tasks for result in task.run(agent)]
    rate = sum(result.expansions for result in results) / (time.process_time() - started)
    return f"{rate:,.0f} | {sum(bool(result.found) for result in results)}/{len(results)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=DEFAULT_NODES)
    nodes = parser.parse_args().nodes
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    use_threads(1)
    print("| Theory | Model: expansions/s | proved | Uniform: expansions/s | proved |")
    print("|---|---|---|---|---|")
    for name in THEORIES:
        theory = Theory.load(name)
        agent = Agent.create(theory, ["hard"], Shape(n_layer=2, n_head=4, n_embd=128), seed=0)
        print(f"| {name} | {measure(theory, agent, nodes)} | {measure(theory, None, nodes)} |")


if __name__ == "__main__":
    main()
