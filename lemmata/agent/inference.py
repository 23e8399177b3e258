"""Running the network for the engine: numpy arrays in, numpy arrays out."""

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray

from lemmata._peano import Encoded, Engine, collate
from lemmata.agent.batch import Batch, halves, to_device
from lemmata.agent.devices import needing_room
from lemmata.agent.network import Network, move_logprobs
from lemmata.agent.transformer import PastTokens

_STATES_PER_SCORING_BATCH = 128
_THREADS_FEEDING_A_GPU = 4
# Several processes share a GPU. A token needs about so many bytes for each unit of width.
_MEMORY_SHARE, _BYTES_PER_FEATURE = 0.2, 64


def device_of(network: Network) -> torch.device:
    return network.value_head.weight.device


def for_inference(network: Network, precision: str) -> Network:
    """Casting the weights once is much cheaper than autocast, which casts at every layer."""
    if precision == "fp32":
        return network
    with needing_room(device_of(network), "the network"):
        lowered = copy.deepcopy(network)
        for part in (lowered.transformer, lowered.pointer_slots, lowered.rule):
            part.bfloat16()
    return lowered


class Judgement(NamedTuple):
    logits: NDArray[np.float32]  # [moves]
    values: NDArray[np.float32]  # [states], between 0 and 1


Promise = Callable[[], Judgement]


class StateJudge:
    """Policy and value. It keeps the rules' encodings, so new weights need a new judge."""

    def __init__(self, network: Network, engine: Engine, precision: str) -> None:
        self._network, self._device = for_inference(network, precision), device_of(network)
        self._max_tokens, self.engine_threads = math.inf, 1
        if self._device.type == "cuda":
            free, _ = torch.cuda.mem_get_info(self._device)
            self._max_tokens = _MEMORY_SHARE * free / (_BYTES_PER_FEATURE * network.shape.n_embd)
            self.engine_threads = _THREADS_FEEDING_A_GPU
        self._rules = self._read(engine.encode_rules())
        self._unread: Engine | None = None

    def with_lemmas(self, engine: Engine) -> Self:
        """For its theory with further rules. They are read once a move cites one, as no big step
        does."""
        extended = copy.copy(self)
        extended._unread = engine
        return extended

    def _read(self, rules: Sequence[tuple[int, Encoded]]) -> torch.Tensor:
        with torch.inference_mode(), needing_room(self._device, "the theory's rules"):
            return self._network.encode_rules(rules)

    def _read_lemmas(self, engine: Engine) -> None:
        known = len(self._rules)
        new = [(number, rule) for number, rule in engine.encode_rules() if 2 * number + 2 >= known]
        self._rules, self._unread = torch.cat([self._rules, self._read(new)[known:]]), None

    def __call__(self, arrays: dict[str, NDArray[Any]]) -> Judgement:
        return self.submit(arrays)()

    def submit(self, arrays: dict[str, NDArray[Any]]) -> Promise:
        """On a GPU it returns at once, and the promise waits.

        A batch that the device has no memory for is halved, as are later ones of its size.
        """
        if self._unread is not None and arrays["rules"].max(initial=0) >= len(self._rules):
            self._read_lemmas(self._unread)
        tokens, can_halve = len(arrays["paths"]), len(arrays["lengths"]) > 1
        if tokens <= self._max_tokens or not can_halve:
            try:
                with needing_room(self._device, "a proof state"):
                    return self._start(arrays)
            except MemoryError:
                if not can_halve:
                    raise
                self._max_tokens = 0.75 * tokens
        first, second = map(self.submit, halves(arrays))
        return lambda: Judgement(*map(np.concatenate, zip(first(), second(), strict=True)))

    def _start(self, arrays: dict[str, NDArray[Any]]) -> Promise:
        with torch.inference_mode():
            outputs = self._network(Batch.of(arrays, self._device), self._rules)
            logits = outputs.move_logits.to("cpu", non_blocking=True)
            values = outputs.value_logits.sigmoid().to("cpu", non_blocking=True)
        is_gpu = self._device.type == "cuda"
        copied = torch.cuda.current_stream(self._device).record_event() if is_gpu else None

        def wait() -> Judgement:
            if copied is not None:
                copied.synchronize()
            return Judgement(logits=logits.numpy(), values=values.numpy())

        return wait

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

    def __init__(self, network: Network, precision: str) -> None:
        self._network = for_inference(network, precision)
        self._past = [PastTokens() for _ in network.transformer.blocks]
        self._numbers = np.empty(0, np.int64)

    def __call__(
        self, numbers: NDArray[np.int64], tokens: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """`numbers` are the conjectures that go on, in rising order. One that is new has the past
        of the next higher one, which is how they share a prompt. May raise `MemoryError`."""
        device = device_of(self._network)
        kept, self._numbers = np.searchsorted(self._numbers, numbers), numbers
        with torch.inference_mode(), needing_room(device, f"{len(tokens)} conjectures"):
            hidden = self._network.transformer.extend(
                to_device(tokens, device), to_device(kept, device), self._past
            )
            logits: torch.Tensor = self._network.choice_head(hidden.float())
            return logits.cpu().numpy()
