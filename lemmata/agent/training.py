"""Training on a replay buffer of states and conjectures."""

import io
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from lemmata._peano import Encoded, Engine, collate
from lemmata.agent.batch import Batch, to_device
from lemmata.agent.devices import needing_room
from lemmata.agent.examples import Example, Losses
from lemmata.agent.inference import device_of
from lemmata.agent.network import Network, move_logprobs, with_rows

_WARMUP_STEPS = 20
_WEIGHT_DECAY = 0.05


def _count_terms(examples: Sequence[Example]) -> list[int]:
    """How many terms each of the losses is the mean of."""
    conjectures = [sequence for sequence, value in examples if value is None]
    return [
        sum(sequence.target is not None for sequence, _ in examples),
        len(examples) - len(conjectures),
        len(collate(conjectures)["choices"]),
    ]


class Trainer:
    def __init__(
        self,
        network: Network,
        engine: Engine,
        *,
        lr: float,
        batch_tokens: int,
        replay_size: int,
        precision: str,
    ) -> None:
        self._network, self._precision = network, precision
        self._lr, self._batch_tokens = lr, batch_tokens
        self._rules: dict[int, Encoded] = dict(engine.encode_rules())
        self._optimiser = torch.optim.AdamW(
            network.parameters(), lr, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
        )
        self._replay: deque[Example] = deque(maxlen=replay_size)
        # A batch that the device has no memory for is worked through in this many parts.
        self._parts = 1

    def optimiser_bytes(self) -> bytes:
        buffer = io.BytesIO()
        torch.save(self._optimiser.state_dict(), buffer)
        return buffer.getvalue()

    def restore_optimiser(self, content: bytes) -> None:
        stored = torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
        with needing_room(device_of(self._network), "the optimiser"):
            self._optimiser.load_state_dict(stored)
        traits = self._network.traits.weight
        moments = self._optimiser.state.get(traits, {})
        moments |= {k: with_rows(v, len(traits)) for k, v in moments.items() if v.dim() == 2}

    def learn_rules(self, engine: Engine) -> None:
        """Examples name lemmas by number. Those that were retired are still known."""
        self._rules.update(engine.encode_rules())

    def remember(self, examples: Iterable[Example]) -> None:
        """Adds to the replay buffer, which forgets its oldest examples."""
        self._replay.extend(examples)

    def train(self, steps: int, seed: int, deadline: float = math.inf) -> Iterator[Losses]:
        """Takes a step each time it is advanced; none if nothing is remembered.

        The last is the first to end after `deadline`, on the clock of `time.monotonic`.
        """
        for step, examples in zip(range(steps), self._batches(seed), strict=False):
            # Each round warms up and cools down, so that search always gets settled weights.
            scale = min((step + 1) / _WARMUP_STEPS, 1.0, 0.1 + 2 * (1 - step / steps))
            for group in self._optimiser.param_groups:
                group["lr"] = self._lr * scale
            yield self._step(examples)
            if self._is_past(deadline):
                return

    def close(self) -> None:
        """Ends any processes that it has started."""

    def _is_past(self, deadline: float) -> bool:
        return time.monotonic() > deadline

    def _batches(self, seed: int) -> Iterator[list[Example]]:
        examples, random = list(self._replay), np.random.default_rng(seed)
        while examples:
            batch: list[Example] = []
            tokens, is_first = 0, True
            for index in random.permutation(len(examples)).tolist():
                batch.append(examples[index])
                tokens += examples[index].sequence.token_count
                if tokens >= self._batch_tokens:
                    yield batch
                    batch, tokens, is_first = [], 0, False
            if is_first:
                yield batch

    def _step(self, examples: Sequence[Example]) -> Losses:
        terms = _count_terms(examples)
        losses = self._find_gradients(examples, terms)
        with needing_room(losses.device, "the optimiser"):
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimiser.step()
        self._network.steps_trained += 1
        # Reading them waits for a GPU, so it is done once a step.
        return Losses(
            *(loss if n else None for loss, n in zip(losses.tolist(), terms, strict=True))
        )

    def _find_gradients(self, examples: Sequence[Example], terms: list[int]) -> Tensor:
        """Gives what these examples add to the losses of a batch that has so many `terms`."""
        device = device_of(self._network)
        while True:
            self._optimiser.zero_grad()
            try:
                with needing_room(device, "training on one example"):
                    losses = torch.zeros(len(terms), device=device)
                    for start in range(min(self._parts, len(examples))):
                        losses += self._accumulate(examples[start :: self._parts], terms)
                    return losses
            except MemoryError:
                if self._parts >= len(examples):
                    raise
                self._parts *= 2

    def _accumulate(self, part: Sequence[Example], terms: list[int]) -> Tensor:
        nothing = torch.zeros((), device=device_of(self._network))
        means = zip(self._losses(part), _count_terms(part), terms, strict=True)
        losses = torch.stack(
            [nothing if mean is None else mean * (own / whole) for mean, own, whole in means]
        )
        if losses.requires_grad:
            torch.autograd.backward(losses.sum())
        return losses.detach()

    def _losses(self, examples: Sequence[Example]) -> list[Tensor | None]:
        """In the order of the fields of `Losses`."""
        network, device = self._network, device_of(self._network)
        arrays = collate([example.sequence for example in examples])
        numbers = (np.unique(arrays["rules"] // 2) - 1).tolist()
        rules = [(number, self._rules[number]) for number in numbers if number >= 0]
        batch = Batch.of(arrays, device)
        with torch.autocast(device.type, torch.bfloat16, enabled=self._precision == "bf16"):
            outputs = network(batch, network.encode_rules(rules))

        targets, states, values, first_move = [], [], [], 0
        for number, (sequence, value) in enumerate(examples):
            if sequence.target is not None:
                targets.append(first_move + sequence.target)
            if value is not None:
                states.append(number)
                values.append(value)
            first_move += sequence.move_count

        policy = value_loss = conjecture = None
        if targets:
            logprobs = move_logprobs(outputs.move_logits, batch.move_counts)
            policy = -logprobs[to_device(np.array(targets), device)].mean()
        if states:
            value_loss = F.binary_cross_entropy_with_logits(
                outputs.value_logits[to_device(np.array(states), device)],
                to_device(np.array(values, np.float32), device),
            )
        if len(batch.choices):
            conjecture = F.cross_entropy(outputs.choice_logits, batch.choices)
        return [policy, value_loss, conjecture]
