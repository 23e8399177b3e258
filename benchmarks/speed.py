"""Prints the speed tables of docs/performance.md.

example:
  python benchmarks/speed.py --minimo ~/minimo --minimo-python ~/minimo/.venv/bin/python
"""

import argparse
import dataclasses
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import rates
import torch
from measuring import print_table, run_measured

from lemmata.agent.agent import Agent
from lemmata.agent.devices import best_precision, use_threads
from lemmata.agent.settings import PORTABLE_NETWORK, Shape
from lemmata.cluster.courier import Courier
from lemmata.cluster.delivery import Delivery
from lemmata.cluster.local import LocalTransport
from lemmata.cluster.task import Weights, make_tasks
from lemmata.logic.lemmas import offers
from lemmata.logic.theory import Theory
from lemmata.prover.settings import DEFAULT_TASK_SIZE, GPU_LANES, GPU_TASK_SIZE

THEORIES = ("propositional-logic", "nat-mul", "groups")
# Minimo's model on a CPU, and the paper's.
SMALL = Shape(n_layer=2, n_head=2, n_embd=128, network=PORTABLE_NETWORK)
PAPER = Shape(n_layer=8, n_head=6, n_embd=288, network=PORTABLE_NETWORK)
_MINIMO_SECONDS = 6
_TURNS = 3
_FULL_SEARCHES = ["n_conjectures=200", "agent.max_mcts_nodes=1000", "sources.first_share=1"]

Column = dict[str, str]


def fresh(theory: Theory, shape: Shape = SMALL) -> Agent:
    return Agent.create(theory, ["hard"], shape, seed=0)


def trained(theory: Theory) -> Agent:
    run = [f"theory={theory.name}", "iterations=3", "evaluation.enabled=false", rates.SMALL_STEPS]
    run += [f"agent.policy.{key}={value}" for key, value in vars(SMALL).items()]
    with tempfile.TemporaryDirectory() as folder:
        run_measured("bootstrap", *run, f"hydra.run.dir={folder}")
        return Agent.load(folder)


def minimo_rates(theory: Theory, options: argparse.Namespace, *measures: str) -> dict[str, float]:
    if options.minimo is None:
        return {}
    command = [options.minimo_python, Path(__file__).with_name("minimo_rates.py"), options.minimo]
    command += [theory.name, str(_MINIMO_SECONDS), *measures]
    statements = {"hard": rates.hard_statements(theory), "all": rates.set_statements(theory)}
    statements["false"] = rates.false_statements(theory, DEFAULT_TASK_SIZE)
    return dict(json.loads(subprocess.check_output(command, input=json.dumps(statements).encode())))


def one_core(theory: Theory, options: argparse.Namespace) -> Column:
    hard, agent, taught = rates.hard_statements(theory), fresh(theory), trained(theory)
    theirs = minimo_rates(
        theory, options, "model", "uniform", "conjectures", "hindsight", "training"
    )

    def beside(ours: float, key: str) -> str:
        peer = theirs.get(key)
        return f"{ours:,.0f}" + (f" ({ours / peer:,.0f} times {peer:,.1f})" if peer else "")

    first, uniform = (rates.profile_search(theory, each, hard) for each in (agent, None))
    rules, false = theory.with_lemmas(offers(taught.lemmas)), rates.false_statements(theory, 16)
    later, bare = rates.profile_search(rules, taught, false), rates.bare_tokens(agent)
    alone = rates.profile_search(theory, taught, false)
    harvested, proofs = rates.hindsight(agent, rates.set_statements(theory))
    return {
        "Expansions a second, fresh model": beside(first.expansions_a_second, "model"),
        "Expansions a second, trained model and library": f"{later.expansions_a_second:,.0f}",
        "Expansions a second, trained model alone": f"{alone.expansions_a_second:,.0f}",
        "Tokens a second against a bare pass, fresh / trained": " / ".join(
            f"{each.tokens_a_model_second / bare:.0%}" for each in (first, later)
        ),
        "Expansions a second, uniform policy": beside(uniform.expansions_a_second, "uniform"),
        "New, distinct conjectures a second": beside(rates.conjectures(agent), "conjectures"),
        "Checked hindsight statements a second": beside(harvested, "hindsight"),
        "Training examples a second": beside(rates.training(agent, proofs), "training"),
        "The model's share of a search's time, fresh / trained": (
            f"{first.model_share:.0%} / {later.model_share:.0%}"
        ),
        "Tokens an expansion (computed), fresh / trained": " / ".join(
            f"{each.tokens_an_expansion:.0f} ({each.computed_an_expansion:.0f})"
            for each in (first, later)
        ),
    }


def library(theory: Theory, options: argparse.Namespace) -> Column:
    """Both systems take turns on the same statements, so that a change of load meets both."""
    agent, false = trained(theory), rates.false_statements(theory, DEFAULT_TASK_SIZE)
    rules, column = theory.with_lemmas(offers(agent.lemmas)), defaultdict[str, list[str]](list)
    for _ in range(_TURNS):
        if peer := minimo_rates(theory, options, "false").get("false"):
            column["Minimo's expansions a second"].append(f"{peer:,.1f}")
        for precision in sorted({best_precision(), "fp32"}):
            settings = dataclasses.replace(rates.PLAIN, precision=precision)
            rate, share, *_ = rates.profile_search(rules, agent, false, settings)
            column[f"Ours, with a trained model and library, {precision}"].append(f"{rate:,.0f}")
            column[f"The model's share of the time, {precision}"].append(f"{share:.0%}")
            if peer:
                column[f"Times Minimo's, {precision}"].append(f"{rate / peer:,.0f}")
    return {row: " / ".join(turns) for row, turns in column.items()}


def two_cores(theory: Theory, _options: argparse.Namespace) -> Column:
    weights = Weights.of(fresh(theory))
    statements = rates.false_statements(theory, DEFAULT_TASK_SIZE)
    [task] = make_tasks(theory, statements, rates.PLAIN, weights, DEFAULT_TASK_SIZE)

    def tasks_a_second(courier: Courier, count: int) -> float:
        started = time.monotonic()
        list(Delivery(courier, theory, weights, [task] * count))
        return count / (time.monotonic() - started)

    speeds = []
    for workers in (1, 2):
        with closing(Courier(LocalTransport(workers), print)) as courier:
            tasks_a_second(courier, workers)
            speeds.append(tasks_a_second(courier, 2 * workers))
    with tempfile.TemporaryDirectory() as folder:
        run = [f"theory={theory.name}", "iterations=5", f"hydra.run.dir={folder}"]
        whole = run_measured("bootstrap", *run, *_FULL_SEARCHES, rates.SMALL_STEPS)
    return {
        "Search on two cores against one": f"{speeds[1] / speeds[0]:.2f}",
        "5 iterations of 200 conjectures at 1,000 expansions": f"{whole.seconds:.0f} s",
        "Peak memory of that run's largest process": f"{whole.megabytes:,.0f} MB",
    }


def long_searches(theory: Theory, _options: argparse.Namespace) -> Column:
    statement, agent = rates.false_statements(theory, 1), fresh(theory)
    slowdowns = []
    for policy in (None, agent):
        short, long = (
            rates.profile_search(
                theory, policy, statement, dataclasses.replace(rates.PLAIN, expansions=count)
            ).expansions_a_second
            for count in (10_000, 100_000)
        )
        slowdowns.append(f"{short / long:.2f}")
    prove = ["prove", "--theory", theory.name]
    least, most = (
        run_measured(*prove, *statement, "--no-refute", f"--nodes={count}").megabytes
        for count in (1, 100_001)
    )
    easy = next(each for each in rates.set_statements(theory) if "->" in each)
    seconds = min(run_measured(*prove, easy).seconds for _ in range(5))
    return {
        "Time an expansion at 100,000 against 10,000, uniform / model": " / ".join(slowdowns),
        "Memory an expansion": f"{(most - least) * 2**20 / 100_000:,.0f} bytes",
        "`lemmata prove` on an easy statement": f"{seconds:.2f} s",
    }


def gpu(theory: Theory, _options: argparse.Namespace) -> Column:
    agent, statements = fresh(theory, PAPER), rates.false_statements(theory, GPU_TASK_SIZE)
    settings = dataclasses.replace(rates.PLAIN, lanes=GPU_LANES)
    searched = rates.profile_search(theory, agent, statements, settings, time.monotonic)
    examples = rates.training(agent, rates.hindsight(agent, statements)[1], time.monotonic)
    return {
        "Expansions a second, the paper's model": f"{searched.expansions_a_second:,.0f}",
        "Training examples a second": f"{examples:,.0f}",
    }


def main() -> None:
    parts = {part.__name__: part for part in (one_core, library, two_cores, long_searches, gpu)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--part", choices=parts, help="default: all that this machine can run")
    parser.add_argument("--theory", choices=THEORIES, help="default: all")
    parser.add_argument("--minimo", type=Path, metavar="CHECKOUT")
    parser.add_argument("--minimo-python", default=sys.executable, metavar="PYTHON")
    options = parser.parse_args()
    if options.part is None and torch.cuda.is_available():
        # A process that has seen a GPU cannot hide it again.
        for name in parts:
            subprocess.run([sys.executable, *sys.argv, f"--part={name}"], check=True)
        return
    if options.part != "gpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    elif not torch.cuda.is_available():
        sys.exit("there is no CUDA GPU here")
    use_threads(1)
    theories = [options.theory] if options.theory else THEORIES
    for name in [options.part] if options.part else [each for each in parts if each != "gpu"]:
        columns = [parts[name](Theory.load(theory), options) for theory in theories]
        heading = f"{name.replace('_', ' ').capitalize()} ({best_precision()})"
        print_table([heading, *theories], [[row, *(c[row] for c in columns)] for row in columns[0]])


if __name__ == "__main__":
    main()
