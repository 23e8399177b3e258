"""Training on a replay buffer of states and conjectures."""

import io
import math
import time
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from lemmata._peano import Encoded, Engine, collate
from lemmata.agent.batch import Batch, to_device
from lemmata.agent.batching import batches, by_subject
from lemmata.agent.devices import needing_room
from lemmata.agent.examples import Example, Losses
from lemmata.agent.inference import device_of
from lemmata.agent.network import Network, move_logprobs, with_rows
from lemmata.agent.subject import Subject, Symbols

_WARMUP_STEPS = 20
_WEIGHT_DECAY = 0.05


def _count_terms(examples: Sequence[Example]) -> list[int]:
    """How many terms each of the losses is the mean of."""
    conjectures = [each.sequence for each in examples if each.value is None]
    return [
        sum(each.sequence.target is not None for each in examples),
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
        subject: int = 0,
    ) -> None:
        self._network, self._precision = network, precision
        self._lr, self._batch_tokens = lr, batch_tokens
        self._subjects: dict[int, Subject] = {}
        self.learn_rules(engine, subject)
        # The round's seed and the step. Labels follow from these and the theory alone, so a batch
        # is read the same however it is shared among processes or cut into parts.
        self._label_entropy = (0, 0)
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

    def learn_rules(self, engine: Engine, subject: int = 0) -> None:
        """Examples name their theory and its lemmas by number. Retired lemmas are still known."""
        if subject not in self._subjects:
            self._subjects[subject] = Subject(Symbols.of(engine), {})
        self._subjects[subject].rules |= {n: rule.to_bytes() for n, rule in engine.encode_rules()}

    def keep_subjects(self, wanted: Container[int]) -> None:
        """Forgets the other theories, of which no example may be left."""
        self._subjects = {n: each for n, each in self._subjects.items() if n in wanted}

    def remember(self, examples: Iterable[Example]) -> None:
        """Adds to the replay buffer, which forgets its oldest examples."""
        self._replay.extend(examples)

    def train(self, steps: int, seed: int, deadline: float = math.inf) -> Iterator[Losses]:
        """Takes a step each time it is advanced; none if nothing is remembered.

        The last is the first to end after `deadline`, on the clock of `time.monotonic`.
        """
        drawn = batches(self._replay, self._batch_tokens, seed)
        for step, examples in zip(range(steps), drawn, strict=False):
            # Each round warms up and cools down, so that search always gets settled weights.
            scale = min((step + 1) / _WARMUP_STEPS, 1.0, 0.1 + 2 * (1 - step / steps))
            for group in self._optimiser.param_groups:
                group["lr"] = self._lr * scale
            self._label_entropy = (seed, step)
            yield self._step(examples)
            if self._is_past(deadline):
                return

    def close(self) -> None:
        """Ends any processes that it has started."""

    def _is_past(self, deadline: float) -> bool:
        return time.monotonic() > deadline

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
                        for part in by_subject(examples[start :: self._parts]):
                            losses += self._accumulate(part, terms)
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
        """In the order of the fields of `Losses`. The examples are of one theory."""
        network, device = self._network, device_of(self._network)
        arrays = collate([example.sequence for example in examples])
        numbers = (np.unique(arrays["rules"] // 2) - 1).tolist()
        subject = self._subjects[examples[0].subject]
        rules = [(n, Encoded.from_bytes(subject.rules[n])) for n in numbers if n >= 0]
        labels = np.random.SeedSequence([*self._label_entropy, examples[0].subject])
        batch, seed = Batch.of(arrays, device), int(labels.generate_state(1)[0])
        with torch.autocast(device.type, torch.bfloat16, enabled=self._precision == "bf16"):
            outputs = network.read(batch, rules, subject.symbols, seed)

        targets, states, values, first_move = [], [], [], 0
        for number, (sequence, value, _) in enumerate(examples):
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
