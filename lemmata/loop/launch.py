"""Starting a run: everything that can be refused is refused before any long work."""

import json
from collections.abc import Sequence

from lemmata.cluster.local import LocalPool, count_cores, default_workers
from lemmata.logic.scripts import peano_file
from lemmata.loop import display
from lemmata.loop.clock import Clock
from lemmata.loop.compose import Composed, to_yaml
from lemmata.loop.config import DEFAULT_ITERATIONS
from lemmata.loop.evaluation import load_statement_sets
from lemmata.loop.run_directory import RunDirectory

# More threads than this slow the training of small models down.
_MAX_DEFAULT_THREADS = 8


def launch(composed: Composed, overrides: Sequence[str], started: float) -> str:
    """Runs the teacher and gives its summary. A time budget counts from `started`."""
    config = composed.config
    theory = config.theory.load()
    statement_sets = load_statement_sets(config, theory)
    directory = RunDirectory.create(composed.run_dir, may_rename=not composed.run_dir_is_chosen)
    display.say(f"Learning {theory.name} in {directory.path}")

    # These import torch, which takes seconds that a mistake should not have to wait for.
    from lemmata.agent.agent import best_precision, count_gpus, use_threads
    from lemmata.loop.teacher import Teacher

    policy = config.agent.policy
    policy.precision = policy.precision or best_precision()
    policy.train_threads = policy.train_threads or min(count_cores(), _MAX_DEFAULT_THREADS)
    config.theory.name, config.theory.premises = theory.name, theory.premises
    if config.iterations is None and config.time_budget is None:
        config.iterations = DEFAULT_ITERATIONS
    directory.write(".hydra/config.yaml", to_yaml(config))
    directory.write(".hydra/overrides.yaml", json.dumps(list(overrides)) + "\n")
    directory.write("library.p", peano_file(theory, []))

    use_threads(policy.train_threads)
    clock = Clock(config.time_budget, started)
    gpus = 0 if policy.shape() is None else count_gpus()
    with LocalPool(config.workers or default_workers(gpus)) as pool:
        return Teacher(config, theory, statement_sets, directory, pool, clock).run()
