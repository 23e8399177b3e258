"""One transformer as policy, value and conjecturer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lemmata._peano import POINTER_SLOTS, Encoded, Engine, collate
from lemmata.agent.batch import Batch
from lemmata.agent.settings import Shape
from lemmata.agent.subject import Symbols
from lemmata.agent.transformer import Block, Transformer


class Outputs(NamedTuple):
    move_logits: Tensor  # [moves]
    value_logits: Tensor  # [sequences]
    choice_logits: Tensor  # [choices, the grammar's choices], the grammar's priors included


class Network(nn.Module):
    # Whether it can serve a theory other than the one that it was made for.
    is_portable = False

    def __init__(self, engine: Engine, shape: Shape, seed: int) -> None:
        super().__init__()
        self.shape = shape
        self.steps_trained = 0
        width, self.move_width = shape.n_embd, max(shape.n_embd // 2, 32)
        blocks = [self.block(width, shape.n_head) for _ in range(shape.n_layer)]
        self.transformer = Transformer(engine.token_rows, width, blocks)
        self.pointer_slots = nn.Linear(width, POINTER_SLOTS * self.move_width, bias=False)
        self.rule = nn.Linear(width, 2 * self.move_width, bias=False)
        self.traits = nn.EmbeddingBag(engine.trait_rows, self.move_width, mode="sum")
        self.move_head = nn.Linear(self.move_width, 1, bias=False)
        self.value_head = nn.Linear(width, 1)
        self.choice_head = nn.Linear(width, engine.choices, bias=False)
        self._initialise(torch.Generator().manual_seed(seed))

    def block(self, width: int, heads: int) -> nn.Module:
        """One layer. A subclass may give another, whose `forward` is called as `Block`'s is."""
        return Block(width, heads)

    def for_theory(self, engine: Engine) -> "Network":
        """The network to run in a theory that this one can serve."""
        return self

    def read(
        self, batch: Batch, rules: Sequence[tuple[int, Encoded]], symbols: Symbols, seed: int | None
    ) -> Outputs:
        """A batch of one theory, with the rules that it names, as training reads them."""
        outputs: Outputs = self(batch, self.encode_rules(rules))
        return outputs

    def load_weights(self, weights: Mapping[str, Tensor]) -> None:
        """Kinds of move that are newer than the weights start from rows of zeros."""
        traits = with_rows(weights["traits.weight"], len(self.traits.weight))
        self.load_state_dict({**weights, "traits.weight": traits})

    def _initialise(self, generator: torch.Generator) -> None:
        for module in self.modules():
            if isinstance(module, nn.EmbeddingBag):
                nn.init.normal_(module.weight, std=0.2, generator=generator)
            elif isinstance(module, nn.Linear):
                # Small heads start the agent close to uniform search and the grammar's priors.
                is_head = module in (self.move_head, self.value_head, self.choice_head)
                std = (0.05 if is_head else 0.5) * module.in_features**-0.5
                nn.init.normal_(module.weight, std=std, generator=generator)
        nn.init.zeros_(self.value_head.bias)

    def encode_rules(self, rules: Sequence[tuple[int, Encoded]]) -> Tensor:
        """The table that `Batch.rules` indexes, with rows for both directions of these rules."""
        weight = self.move_head.weight
        table = weight.new_zeros(2 + max((n for n, _ in rules), default=-1), 2 * self.move_width)
        if rules:
            statements = Batch.of(collate([statement for _, statement in rules]), weight.device)
            hidden = self.transformer(statements.tokens, statements.layout)
            rows = torch.tensor([1 + number for number, _ in rules], device=weight.device)
            table = table.index_copy(0, rows, self.rule(hidden[statements.layout.last]).float())
        return table.view(-1, self.move_width)

    def forward(self, batch: Batch, rules: Tensor) -> Outputs:
        hidden = self.transformer(batch.tokens, batch.layout)
        slots = self.pointer_slots(hidden).view(-1, self.move_width).float()
        moves = F.embedding_bag(batch.pointers, slots, batch.pointer_starts, mode="sum")
        moves += self.traits(batch.traits, batch.trait_starts)
        moves += rules.index_select(0, batch.rules)
        # These heads are tiny, and bf16 would make many moves tie.
        with torch.autocast(hidden.device.type, enabled=False):
            states = hidden.index_select(0, batch.layout.last).float()
            choices = self.choice_head(hidden.index_select(0, batch.choice_tokens).float())
            return Outputs(
                move_logits=moves.relu_() @ self.move_head.weight[0],
                value_logits=self.value_head(states).squeeze(1),
                choice_logits=choices + batch.priors.view_as(choices),
            )


def with_rows(table: Tensor, count: int) -> Tensor:
    """Filled up with zeros to at least `count` rows."""
    return F.pad(table, (0, 0, 0, max(count - len(table), 0)))


def move_logprobs(logits: Tensor, move_counts: Tensor) -> Tensor:
    """The log-softmax of `logits` within each state's moves."""
    states = torch.repeat_interleave(move_counts, output_size=len(logits))
    zeros = logits.new_zeros(len(move_counts))
    largest = zeros.scatter_reduce(0, states, logits.detach(), "amax", include_self=False)
    shifted = logits - largest[states]
    return shifted - zeros.index_add(0, states, shifted.exp()).index_select(0, states).log()
