"""The theorems and definitions that Coq can see."""

import re

from lemmata.envs.coq.client import CoqClient
from lemmata.envs.coq.outline import THEOREM_KINDS
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goal
from lemmata.envs.retrieval import Candidate


def candidates(client: CoqClient, goal: Goal, clock: Countdown) -> list[Candidate]:
    kinds = " | ".join(f"is:{kind}" for kind in (*THEOREM_KINDS, "Axiom", "Conjecture"))
    listing = client.query(f"Search [{kinds}].", clock.left())
    theorems = {each.partition(":")[0] for each in listing}
    context = {each.name for each in goal.hypotheses}
    return [
        Candidate(name, name in theorems, is_local, " ".join(type_.split()))
        for name, is_local, type_ in sorted(client.search(clock.left()))
        if name not in context
    ]


def definition(client: CoqClient, name: str, clock: Countdown) -> str | None:
    """Coq prints `name = body`, then the type and remarks; or a whole inductive type."""
    text = "\n".join(client.query(f"Print Term {name}.", clock.left())).partition("\n\n")[0]
    body = re.match(rf"{re.escape(name)}\s+=\s+(.*)\n\s+: ", text, re.DOTALL)
    return body[1] if body else text if ":=" in text else None
