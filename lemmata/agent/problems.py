"""Reading a problem file for an agent, which can be imported without torch."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lemmata.logic.theory import Theory

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


def load_problem(path: str, agent: Agent | None) -> Theory:
    """Only what can bear on its goals, unless the agent has weights for each of its functions."""
    return Theory.load(Path(path), whole=agent is not None and not agent.is_portable())
