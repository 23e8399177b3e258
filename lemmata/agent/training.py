"""Training on a replay buffer of states and conjectures."""

import io
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from lemmata._peano import Engine, collate
from lemmata.agent.batch import Batch
from lemmata.agent.examples import Example, Losses, mean_losses
from lemmata.agent.inference import device_of
from lemmata.agent.network import Network, move_logprobs, with_rows

_WARMUP_STEPS = 20
_WEIGHT_DECAY = 0.05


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
        self._rules = dict(engine.encode_rules())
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

    def train(self, steps: int, seed: int) -> Iterator[Losses]:
        """Takes a step each time it is advanced; none if nothing is remembered."""
        for step, examples in zip(range(steps), self._batches(seed), strict=False):
            # Each round warms up and cools down, so that search always gets settled weights.
            scale = min((step + 1) / _WARMUP_STEPS, 1.0, 0.1 + 2 * (1 - step / steps))
            for group in self._optimiser.param_groups:
                group["lr"] = self._lr * scale
            yield self._step(examples)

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
        while True:
            self._optimiser.zero_grad()
            try:
                parts = [self._accumulate(examples[n :: self._parts]) for n in range(self._parts)]
                break
            except torch.OutOfMemoryError:
                if self._parts >= len(examples):
                    raise
                self._parts *= 2
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._optimiser.step()
        self._network.steps_trained += 1
        return mean_losses(parts)

    def _accumulate(self, examples: Sequence[Example]) -> Losses:
        losses = self._losses(examples) if examples else [None] * len(Losses._fields)
        if present := [loss for loss in losses if loss is not None]:
            torch.autograd.backward(torch.stack(present).sum() / self._parts)
        return Losses(*(None if loss is None else loss.item() for loss in losses))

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
            policy = -move_logprobs(outputs.move_logits, batch.move_counts)[targets].mean()
        if states:
            wanted = torch.tensor(values, device=device)
            value_loss = F.binary_cross_entropy_with_logits(outputs.value_logits[states], wanted)
        if len(batch.choices):
            conjecture = F.cross_entropy(outputs.choice_logits, batch.choices)
        return [policy, value_loss, conjecture]
