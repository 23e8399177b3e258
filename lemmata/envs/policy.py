"""A trained agent's opinion of the moves in a Peano environment."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lemmata._peano import InputError, collate
from lemmata.envs.env import ProofEnv
from lemmata.envs.peano import theory_of
from lemmata.envs.records import Goal
from lemmata.prover.settings import Tuning

if TYPE_CHECKING:
    from lemmata.agent.agent import Agent


def rank_moves(agent: Agent, env: ProofEnv) -> list[tuple[str, float]]:
    """The legal moves with the policy's probabilities, likeliest first."""
    if env.problem.prover != "peano":
        raise InputError(f"an agent plays Peano only, and this problem is in {env.problem.prover}")
    theory, moves = theory_of(env.problem), env._moves()
    judge = agent.judge(theory, "fp32")
    # Search takes a closing move without asking, so the model has never seen such a state.
    logits = np.array([0.0 if closes else -np.inf for _, closes in moves])
    if not any(closes for _, closes in moves):
        logits = np.zeros(len(moves))
        if judge is not None and len(moves) > 1:
            lesson = (_sequent(env.state.goals[0]), None)
            (encoded,) = theory.engine.encode_lessons([lesson], Tuning(big_steps=False).to_json())
            if encoded is None or encoded.move_count != len(moves):
                raise InputError("the agent needs a name of its own for every hypothesis")
            logits = judge(collate([encoded])).logits
    weights = np.exp(logits - logits.max(initial=-np.inf))
    ranked = zip(moves, (weights / weights.sum()).tolist(), strict=True)
    return sorted(((move, share) for (move, _), share in ranked), key=lambda each: -each[1])


def _sequent(goal: Goal) -> str:
    entries = (f"{h.name} : {h.type}{f' = {h.value}' if h.value else ''}" for h in goal.hypotheses)
    return f"{', '.join(entries)} |- {goal.conclusion}"
