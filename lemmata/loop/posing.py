"""Choosing an iteration's problems: the fixed statements, or new conjectures."""

import contextlib
import time
from collections.abc import Container
from pathlib import Path

import msgspec

from lemmata.agent.agent import Agent
from lemmata.logic.files import write_atomically
from lemmata.loop import display
from lemmata.loop.config import Config
from lemmata.loop.outcomes import CONJECTURER, Problem
from lemmata.prover.conjecture import new_conjectures


def pose(
    config: Config, agent: Agent, iteration: int, known: Container[str], deadline: float, kept: Path
) -> list[Problem]:
    """The conjectures are `kept` in a file, since under a deadline they might not come again."""
    with contextlib.suppress(FileNotFoundError, ValueError):
        return msgspec.json.decode(kept.read_bytes(), type=list[Problem])
    problems = _conjecture(config, agent, iteration, known, deadline)
    write_atomically(kept, msgspec.json.encode(problems))
    return problems


def _conjecture(
    config: Config, agent: Agent, iteration: int, known: Container[str], deadline: float
) -> list[Problem]:
    wanted, problems = config.n_conjectures, list[Problem]()
    with display.bar("conjecturing", wanted) as bar:
        for conjecture in new_conjectures(
            agent.theory,
            agent,
            wanted,
            seed=config.phase_seed(iteration, "conjecture"),
            known=known,
            max_tokens=config.max_conjecture_tokens,
            precision=config.precision(),
        ):
            problems.append(
                Problem(f"conjecture_{iteration}_{len(problems)}", conjecture, CONJECTURER)
            )
            bar.update()
            if time.monotonic() > deadline and len(problems) >= config.task_size:
                return problems
    if len(problems) < wanted:
        display.say(f"New statements ran short: {len(problems)} of the {wanted} asked for.")
    return problems
