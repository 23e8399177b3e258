"""How likely a proof is under the policy that searched."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lemmata.logic.scripts import script_text
from lemmata.logic.theory import Theory
from lemmata.prover.results import Proof
from lemmata.prover.settings import Tuning

if TYPE_CHECKING:
    from lemmata.agent.inference import StateJudge

# A network's outputs vary in their last bits with the batch. Equal proofs must tie all the same.
_DIGITS = 4


def with_logprobs(
    theory: Theory, proofs: Sequence[Proof], tuning: Tuning, judge: StateJudge | None
) -> list[Proof]:
    """Minimising changes a proof's states, so they are judged anew.

    A step that search takes without asking the policy is certain, and a step that its state does
    not offer counts as one more move.
    """
    claims = [(proof.statement, script_text(proof.script)) for proof in proofs]
    choices, steps = theory.engine.encode_proofs(claims, tuning.to_json())
    offered = [choice for choice in choices if choice.target is not None]
    if judge is None:
        policy = iter([-math.log(choice.move_count) for choice in offered])
    else:
        policy = iter(judge.target_logprobs(offered))
    logprobs = [
        -math.log(choice.move_count + 1) if choice.target is None else next(policy)
        for choice in choices
    ]
    totals = [math.fsum(logprobs[number] for number in own) for own in steps]
    return [
        dataclasses.replace(proof, logprob=min(round(total, _DIGITS), 0.0))
        for proof, total in zip(proofs, totals, strict=True)
    ]
