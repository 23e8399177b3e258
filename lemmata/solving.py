"""`solve` from Python, for a problem file of any kind."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lemmata.aim.solution import Solution
from lemmata.aim.solve import DEFAULT_SECONDS, Terms, solve_file
from lemmata.logic.files import is_lean
from lemmata.prover.settings import require_loaded, require_seconds, require_seed

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


def solve(
    path: str | os.PathLike[str],
    timeout: float = DEFAULT_SECONDS,
    *,
    seed: int = 0,
    agent: Agent | None = None,
) -> list[Solution]:
    """Works on the goals of a problem file until all are settled, or for `timeout` seconds.

    Gives a `SearchResult` for each goal, which also has its `name`, the `lemmas` that were invented
    for its proof, and where it is `stuck`. Raises `InputError` for a file that cannot be read or
    has no goal, and for an agent of another theory.
    """
    require_seconds(timeout)
    require_seed(seed)
    require_loaded(agent)
    file, terms = os.fspath(path), Terms(timeout, seed, agent)
    if is_lean(file):
        from lemmata.lean.solve import solve_lean

        return [*solve_lean(file, terms).solutions]
    return solve_file(file, terms).solutions
