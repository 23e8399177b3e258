"""Minimo's rates on one core, in CPU seconds, as JSON. speed.py runs this.

usage: minimo_rates.py MINIMO_CHECKOUT THEORY SECONDS MEASURE... < STATEMENTS.json
It needs a Python in which Minimo's own module and requirements are installed.
"""

import contextlib
import json
import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
import wandb
from omegaconf import OmegaConf

_BUDGET = 1000
_BATCH_CHARACTERS = 10_000


class _OutOfTime(Exception):
    pass


class Minimo:
    def __init__(self, learning: Path, theory: str, seconds: float) -> None:
        sys.path.insert(0, str(learning))
        self.peano, self.searching = import_module("peano"), import_module("proofsearch")
        self.axioms = (learning / "theories" / f"{theory}.p").read_text()
        settings = OmegaConf.load(learning / "config" / "theory" / f"{theory}.yaml")
        self.premises, self.seconds = list(settings.premises), seconds
        config = OmegaConf.create({"value_prior_weight": 10})
        self.uniform = self.searching.UniformPolicy(config)
        self.model = self.searching.LMPolicy(config)
        self.examples: list[str] = []

    def search(self, policy: Any, statement: str, seconds: float) -> tuple[Any, int]:
        """Its tree and its expansions. It is cut short after `seconds`, which flatters its rate."""
        state = self.peano.PyProofState(self.axioms, self.premises, statement)
        root = self.searching.TreeSearchNode(self.searching.HolophrasmNode([state]))
        end, expansions = time.process_time() + seconds, 0

        def count(_path: object) -> None:
            nonlocal expansions
            expansions += 1
            if time.process_time() > end:
                raise _OutOfTime

        with contextlib.suppress(_OutOfTime):
            search = self.searching.MonteCarloTreeSearch(policy, _BUDGET)
            search.evaluate(root, on_expand=count, verbose=False)
        return root, expansions

    def expansions(self, policy: Any, statements: list[str]) -> float:
        started, share = time.process_time(), self.seconds / len(statements)
        count = sum(self.search(policy, statement, share)[1] for statement in statements)
        return count / (time.process_time() - started)

    def conjectures(self) -> float:
        conjecture, derivation = import_module("conjecture"), self.peano.PyDerivation()
        derivation.incorporate(self.axioms)
        prompted = conjecture.AgentLM(SimpleNamespace(_policy=self.model), "Conj:(hard) ")
        context = conjecture.Context(derivation, None, [])
        started, found = time.process_time(), set()
        while time.process_time() < started + self.seconds:
            found.add(conjecture.sample_conjecture(prompted, context))
        return len(found - {None}) / (time.process_time() - started)

    def hindsight(self, statements: list[str]) -> float:
        """The searches themselves are not timed."""
        extract, count, spent = import_module("hindsight").extract_hindsight_examples, 0, 0.0
        for statement in random.sample(statements, min(len(statements), 20)):
            root, _ = self.search(self.uniform, statement, self.seconds / 20)
            started = time.process_time()
            found = extract(root, self.axioms, self.premises, self.model)
            count, spent = count + len(found), spent + time.process_time() - started
            self.examples += [example["str"] for each in found for example in each.examples]
            if spent > self.seconds:
                break
        return count / spent

    def training(self) -> float:
        sample_batch = import_module("util").sample_batch
        started, count = time.process_time(), 0
        while self.examples and time.process_time() < started + self.seconds:
            batch = sample_batch(self.examples, _BATCH_CHARACTERS)
            self.model._lm.gradient_step(batch)
            count += len(batch)
        return count / (time.process_time() - started)


def main() -> None:
    checkout, theory, seconds, *names = sys.argv[1:]
    statements = json.load(sys.stdin)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    with contextlib.redirect_stdout(sys.stderr):
        wandb.init(mode="disabled")
        minimo = Minimo(Path(checkout, "learning"), theory, float(seconds))
        measures: dict[str, Callable[[], float]] = {
            "model": lambda: minimo.expansions(minimo.model, statements["hard"][:4]),
            "false": lambda: minimo.expansions(minimo.model, statements["false"]),
            "uniform": lambda: minimo.expansions(minimo.uniform, statements["hard"]),
            "conjectures": minimo.conjectures,
            "hindsight": lambda: minimo.hindsight(statements["all"]),
            "training": minimo.training,
        }
        rates = {name: measures[name]() for name in names}
    print(json.dumps(rates))


if __name__ == "__main__":
    main()
