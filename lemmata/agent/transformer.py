"""A decoder-only transformer over sequences laid end to end."""

from collections.abc import Callable, Iterable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lemmata.agent.batch import Layout


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention_norm = nn.LayerNorm(width)
        self.queries_keys_values = nn.Linear(width, 3 * width, bias=False)
        self.attention_out = nn.Linear(width, width, bias=False)
        self.mlp_norm = nn.LayerNorm(width)
        self.mlp_in = nn.Linear(width, 4 * width, bias=False)
        self.mlp_out = nn.Linear(4 * width, width, bias=False)

    def forward(self, x: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
        """`attend` takes [tokens, 3, heads, head width] to [tokens, width]."""
        projected = self.queries_keys_values(self.attention_norm(x))
        x = x + self.attention_out(attend(projected.view(len(x), 3, self.heads, -1)))
        updated: Tensor = x + self.mlp_out(F.relu(self.mlp_in(self.mlp_norm(x)), inplace=True))
        return updated


def _padded(rows: Tensor) -> Tensor:
    """With rows of zeros, up to a round number. Processors compile a matrix product for each shape,
    which takes several times as long as running it."""
    step = 1 << max(len(rows).bit_length() - 3, 4)
    return F.pad(rows, (0, 0) * (rows.dim() - 1) + (0, -len(rows) % step))


def _attend_within_sequences(layout: Layout, projected: Tensor) -> Tensor:
    # On sequences this short a processor's bf16 attention is slower, four times so in training.
    is_widened = projected.device.type == "cpu"
    padded = (projected.float() if is_widened else projected).index_select(0, layout.spread)
    groups = padded.split_with_sizes([count * length for count, length in layout.shapes])
    attended = []
    with torch.autocast("cpu", enabled=False):
        for group, shape in zip(groups, layout.shapes, strict=True):
            queries, keys, values = group.view(*shape, *group.shape[1:]).permute(2, 0, 3, 1, 4)
            mixed = F.scaled_dot_product_attention(queries, keys, values, is_causal=True)
            attended.append(mixed.transpose(1, 2).reshape(len(group), -1))
    return torch.cat(attended).index_select(0, _padded(layout.collect)).to(projected.dtype)


class PastTokens:
    """One layer's keys and values, for sequences that grow a token at a time."""

    def __init__(self) -> None:
        self._keys_values: Tensor | None = None  # [sequences, 2, heads, length, head width]

    def attend(self, kept: Tensor, projected: Tensor) -> Tensor:
        """`kept` gives each new token's sequence, as its row in the call before."""
        projected = projected[: len(kept)]
        joined = projected[:, 1:, :, None]
        if self._keys_values is not None:
            joined = torch.cat([self._keys_values.index_select(0, kept), joined], dim=3)
        self._keys_values = joined
        queries = projected[:, 0, :, None]
        mixed = F.scaled_dot_product_attention(queries, joined[:, 0], joined[:, 1])
        return _padded(mixed.flatten(1))


class Transformer(nn.Module):
    def __init__(self, token_rows: int, width: int, blocks: Iterable[nn.Module]) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(token_rows, width, mode="sum")
        self.blocks = nn.ModuleList(blocks)
        self.norm = nn.LayerNorm(width)

    def forward(self, tokens: Tensor, layout: Layout) -> Tensor:
        """The vector of each token, and then some rows that mean nothing: [rows, width]."""
        return self._run(tokens, [partial(_attend_within_sequences, layout)] * len(self.blocks))

    def extend(self, tokens: Tensor, kept: Tensor, past: list[PastTokens]) -> Tensor:
        """The vector of one more token for each sequence that goes on."""
        return self._run(tokens, [partial(layer.attend, kept) for layer in past])[: len(kept)]

    def _run(self, tokens: Tensor, attends: list[partial[Tensor]]) -> Tensor:
        x: Tensor = self.embedding(_padded(tokens))
        for block, attend in zip(self.blocks, attends, strict=True):
            x = block(x, attend)
        normalised: Tensor = self.norm(x)
        return normalised
