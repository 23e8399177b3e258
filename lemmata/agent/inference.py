"""Running the model for the engine: numpy arrays in, numpy arrays out."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from lemmata._peano import Calculus, Encoded, collate
from lemmata.agent.batch import Batch, halves
from lemmata.agent.model import Model, move_logprobs
from lemmata.agent.transformer import PastTokens

_STATES_PER_SCORING_BATCH = 128


def device_of(model: Model) -> torch.device:
    return model.value_head.weight.device


def autocast(model: Model, precision: str) -> torch.autocast:
    return torch.autocast(device_of(model).type, torch.bfloat16, enabled=precision == "bf16")


@contextmanager
def _inferring(model: Model, precision: str) -> Iterator[None]:
    with torch.inference_mode(), autocast(model, precision):
        yield


class Judgement(NamedTuple):
    logits: NDArray[np.float32]  # [moves]
    values: NDArray[np.float32]  # [states], between 0 and 1


class StateJudge:
    """Policy and value. It keeps the rules' encodings, so new weights need a new judge."""

    def __init__(self, model: Model, calculus: Calculus, precision: str) -> None:
        self._model, self._precision = model, precision
        self._max_tokens = math.inf
        with _inferring(model, precision):
            self._rules = model.encode_rules(calculus.encode_rules())

    def __call__(self, arrays: dict[str, NDArray[Any]]) -> Judgement:
        """A batch that the device has no memory for is halved, as are later ones of its size."""
        tokens, can_halve = len(arrays["tokens"]), len(arrays["lengths"]) > 1
        if tokens <= self._max_tokens or not can_halve:
            try:
                return self._judge(arrays)
            except torch.OutOfMemoryError:
                if not can_halve:
                    raise
                self._max_tokens = 0.75 * tokens
        return Judgement(*map(np.concatenate, zip(*map(self, halves(arrays)), strict=True)))

    def _judge(self, arrays: dict[str, NDArray[Any]]) -> Judgement:
        with _inferring(self._model, self._precision):
            outputs = self._model(Batch.of(arrays, device_of(self._model)), self._rules)
            return Judgement(
                logits=outputs.move_logits.cpu().numpy(),
                values=outputs.value_logits.sigmoid().cpu().numpy(),
            )

    def target_logprobs(self, states: Sequence[Encoded]) -> list[float]:
        """The log-probability of each state's target move, which it must have."""
        logprobs: list[float] = []
        for start in range(0, len(states), _STATES_PER_SCORING_BATCH):
            chunk = states[start : start + _STATES_PER_SCORING_BATCH]
            arrays = collate(chunk)
            counts = torch.from_numpy(arrays["move_counts"])
            targets = counts.cumsum(0) - counts + torch.tensor([state.target for state in chunk])
            logits = torch.from_numpy(self(arrays).logits)
            logprobs += move_logprobs(logits, counts)[targets].tolist()
        return logprobs


class ChoiceScorer:
    """Scores the next choice of many conjectures, reading each token once."""

    def __init__(self, model: Model, precision: str) -> None:
        self._model, self._precision = model, precision
        self._past = [PastTokens() for _ in model.transformer.blocks]
        self._numbers = np.empty(0, np.int64)

    def __call__(
        self, numbers: NDArray[np.int64], tokens: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """`numbers` are the conjectures that go on, in rising order. May raise `MemoryError`."""
        device = device_of(self._model)
        kept = torch.from_numpy(np.searchsorted(self._numbers, numbers)).to(device)
        self._numbers = numbers
        with _inferring(self._model, self._precision):
            new = torch.from_numpy(tokens).to(device)
            try:
                hidden = self._model.transformer.extend(new, kept, self._past)
            except torch.OutOfMemoryError as error:
                raise MemoryError(f"no room on {device} for {len(new)} conjectures") from error
            logits: torch.Tensor = self._model.choice_head(hidden)
            return logits.float().cpu().numpy()
