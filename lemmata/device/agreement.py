"""The device's results against the CPU's, which uses fp32 and attention by its plain formula."""

import copy
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode

from lemmata._peano import Sampler, collate
from lemmata.agent.agent import Agent
from lemmata.device.workload import Workload
from lemmata.posing.sampling import token_limit

# Of the error's norm against the result's. Some containers make torch multiply fp32 as TF32, which
# keeps about three digits of each number. bf16 keeps about two.
_LIMITS = {"fp32": 5e-3, "bf16": 1e-1}
_CONJECTURES, _CHOICES = 16, 12
_SHARED_STEPS = 3


class Comparison(NamedTuple):
    subject: str
    precision: str
    error: float
    limit: float

    def holds(self) -> bool:
        """Not if the error is NaN."""
        return self.error <= self.limit


def compare(agent: Agent, workload: Workload, precisions: list[str]) -> Iterator[Comparison]:
    with sdpa_kernel(SDPBackend.MATH):
        expected = _results(_copy(agent, "cpu"), workload, "fp32")
    for precision in precisions:
        for subject, found in _results(_copy(agent), workload, precision).items():
            error = _error(found, expected[subject])
            yield Comparison(subject, precision, error, _LIMITS[precision])


def compare_shared_training(agent: Agent, workload: Workload, processes: int) -> Comparison:
    """How several processes change the weights, against how one does."""
    changes = []
    for count in (processes, 1):
        with closing(workload.trainer(own := _copy(agent), "fp32", processes=count)) as trainer:
            list(trainer.train(_SHARED_STEPS, seed=0))
        changes.append(_weights(own) - _weights(agent))
    # Adam makes a whole step of a gradient that is only rounding, so some weights do differ.
    return Comparison(f"steps by {processes} processes", "fp32", _error(*changes), 0.05)


def attention_kernel(agent: Agent, workload: Workload, precision: str) -> str:
    """The name of the one that torch chooses."""
    judge = agent.judge(agent.theory, precision)
    assert judge is not None
    with _KernelWatch() as watch:
        judge(collate([each.sequence for each in workload.states]))
    return ", ".join(sorted(watch.kernels)) or "none"


class _KernelWatch(TorchFunctionMode):
    def __init__(self) -> None:
        self.kernels: set[str] = set()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.scaled_dot_product_attention:
            self.kernels.add(
                SDPBackend(torch._fused_sdp_choice(*args, **kwargs or {})).name.lower()
            )
        return func(*args, **kwargs or {})


def _copy(agent: Agent, device: str | None = None) -> Agent:
    own = Agent(agent.theory, agent.labels, copy.deepcopy(agent.network))
    assert own.network is not None
    own.network.to(device)
    return own


def _results(agent: Agent, workload: Workload, precision: str) -> dict[str, NDArray[Any]]:
    network, theory = agent.network, agent.theory
    judge, scorer = agent.judge(theory, precision), agent.choice_scorer(precision)
    assert network is not None and judge is not None and scorer is not None
    states = collate([each.sequence for each in workload.states])
    judged = judge(states)

    # The grammar makes the choices, so that every device reads the same tokens.
    sampler = Sampler(theory.engine, _CONJECTURES, token_limit(theory, None), 0, 0)
    choices: list[NDArray[Any]] = []
    while not sampler.is_done() and len(choices) < _CHOICES:
        choices.append(scorer(*sampler.pending()))
        sampler.advance(np.zeros_like(choices[-1]))

    [losses] = workload.trainer(agent, precision).train(1, seed=0)
    gradients = [torch.zeros_like(w) if w.grad is None else w.grad for w in network.parameters()]
    return {
        "policy": judged.logits,
        # An untrained network's values are all near a half, which would hide any error.
        "value": judged.values - 0.5,
        "conjecturer": np.concatenate(choices),
        "losses": np.array([loss or 0 for loss in losses]),
        "gradients": torch.nn.utils.parameters_to_vector(gradients).cpu().numpy(),
    }


def _weights(agent: Agent) -> NDArray[Any]:
    assert agent.network is not None
    return torch.nn.utils.parameters_to_vector(agent.network.parameters()).detach().cpu().numpy()


def _error(found: NDArray[Any], expected: NDArray[Any]) -> float:
    return float(np.linalg.norm(found - expected) / max(float(np.linalg.norm(expected)), 1e-12))
