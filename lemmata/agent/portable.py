"""A network that knows no symbol's name, and so serves any theory.

`Network` has three tables with rows for a theory's symbols: those of tokens, of traits and of
choices. This one holds only their other rows, and computes the symbols' from what they are.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.func import functional_call

from lemmata._peano import Encoded, Engine
from lemmata.agent.batch import Batch, Layout
from lemmata.agent.network import Network, Outputs
from lemmata.agent.settings import Shape
from lemmata.agent.subject import Symbols

# A label is a row from each of two tables of this size.
_DIGITS = 32
_FORMERS, _SORTS, _ARGUMENT_SLOTS = 4, 4, 3
# Normalised vectors are brought down to the size of embeddings.
_MEANING_SCALE = 0.3
_TOKENS, _TRAITS, _CHOICES = "transformer.embedding.weight", "traits.weight", "choice_head.weight"


class _Sizes(NamedTuple):
    """Of the tables, without the rows of any theory."""

    token_rows: int
    trait_rows: int
    choices: int


class SymbolReader(nn.Module):
    def __init__(self, trait_rows: int, width: int, move_width: int) -> None:
        super().__init__()
        self.traits = nn.EmbeddingBag(trait_rows, width, mode="sum")
        self.labels = nn.EmbeddingBag(2 * _DIGITS, width, mode="sum")
        self.formers = nn.EmbeddingBag(_FORMERS, width, mode="sum")
        self.signature = nn.Linear(_SORTS * width, width, bias=False)
        self.meaning = nn.Linear(2 * width, width, bias=False)
        self.production_sort = nn.Linear(width, width, bias=False)
        self.absent = nn.Linear(width, _ARGUMENT_SLOTS * move_width, bias=False)
        self.pointer = nn.Linear(width, width, bias=False)

    def bare(self, symbols: Symbols, seed: int | None) -> Tensor:
        """Each symbol's role and label. Labels only tell symbols apart: training draws them anew
        with each `seed`, so that none can be memorised."""
        labels = np.arange(len(symbols.traits))
        if seed is not None:
            labels = np.random.default_rng(seed).permutation(_DIGITS**2)[labels % _DIGITS**2]
        digits = np.stack([labels % _DIGITS, _DIGITS + (labels // _DIGITS + labels) % _DIGITS], 1)
        vectors: Tensor = self.traits(self.rows(symbols.traits)) + self.labels(self.rows(digits))
        return vectors

    def typed(self, symbols: Symbols, bare: Tensor) -> Tensor:
        sorts: Tensor = self.signature(_named(bare, self.rows(symbols.sorts)).flatten(1))
        return bare + sorts

    def productions(self, symbols: Symbols, bare: Tensor, vectors: Tensor) -> Tensor:
        former, head, sort = self.rows(symbols.productions).unbind(1)
        made: Tensor = self.formers(former[:, None]) + self.production_sort(_named(bare, sort))
        return made + _named(vectors, head)

    def rows(self, numbers: object) -> Tensor:
        return torch.as_tensor(numbers, dtype=torch.int64, device=self.pointer.weight.device)


class PortableNetwork(Network):
    is_portable = True

    def __init__(self, engine: Engine, shape: Shape, seed: int) -> None:
        symbols = Symbols.of(engine)
        absent = _ARGUMENT_SLOTS * (engine.token_rows - symbols.first_symbol)
        variables = engine.choices - len(symbols.productions)
        sizes = _Sizes(symbols.first_production, engine.trait_rows - absent, variables)
        super().__init__(cast(Engine, sizes), shape, seed)
        self.reader = SymbolReader(symbols.trait_rows, shape.n_embd, self.move_width)
        self._initialise(torch.Generator().manual_seed(seed))

    def for_theory(self, engine: Engine) -> Network:
        with torch.no_grad():
            tables = self._tables(Symbols.of(engine), None)
        weights = {k: v for k, v in self.state_dict().items() if not k.startswith("reader.")}
        with torch.random.fork_rng(devices=[]):
            plain = Network(engine, self.shape, 0)
        # A subclass may have layers of its own.
        plain.transformer.blocks = self.transformer.blocks
        plain.load_state_dict(weights | tables, assign=True)
        return plain

    def read(
        self, batch: Batch, rules: Sequence[tuple[int, Encoded]], symbols: Symbols, seed: int | None
    ) -> Outputs:
        tables = {f"network.{k}": v for k, v in self._tables(symbols, seed).items()}
        outputs: Outputs = functional_call(_Plainly(self), tables, (batch, rules))
        return outputs

    def _tables(self, symbols: Symbols, seed: int | None) -> dict[str, Tensor]:
        reader, bare = self.reader, self.reader.bare(symbols, seed)

        def tokens_with(vectors: Tensor) -> Tensor:
            productions = reader.productions(symbols, bare, vectors)
            return torch.cat([self.transformer.embedding.weight, productions, vectors])

        vectors = reader.typed(symbols, bare)
        if symbols.tokens:
            vectors = vectors + self._meanings(symbols, tokens_with(vectors))
        tokens, traits, split = tokens_with(vectors), self.traits.weight, symbols.first_absent
        absent = reader.absent(tokens[symbols.first_symbol :]).float()
        absent = absent.unflatten(1, (_ARGUMENT_SLOTS, -1)).transpose(0, 1).flatten(0, 1)
        # A choice's logit is the product of the hidden vector with its production's.
        pointers = reader.pointer(tokens[symbols.first_production :][: len(symbols.productions)])
        return {
            _TOKENS: tokens,
            _TRAITS: torch.cat([traits[:split], absent, traits[split:]]),
            _CHOICES: torch.cat(
                [self.choice_head.weight, pointers.float() * tokens.shape[1] ** -0.5]
            ),
        }

    def _meanings(self, symbols: Symbols, table: Tensor) -> Tensor:
        """What the transformer makes of each symbol's equations, and of its places in axioms."""
        tokens, count = self.reader.rows(symbols.tokens), len(symbols.traits)
        layout = Layout.of(np.arange(len(tokens)), np.array(symbols.lengths), table.device)
        hidden = functional_call(self.transformer, {"embedding.weight": table}, (tokens, layout))
        hidden = hidden[: len(tokens)].float()
        standing = (tokens[:, 0] - (len(table) - count) + 1).clamp(min=0)
        defined = _means(hidden[layout.last], self.reader.rows(symbols.defines), count)
        meanings: Tensor = self.reader.meaning(
            torch.cat([defined, _means(hidden, standing, count)], 1)
        )
        return _MEANING_SCALE * meanings


class _Plainly(nn.Module):
    """One call, so that rules and states are read with the same tables."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch, rules: Sequence[tuple[int, Encoded]]) -> Outputs:
        outputs: Outputs = self.network(batch, self.network.encode_rules(rules))
        return outputs


def _named(vectors: Tensor, numbers: Tensor) -> Tensor:
    """Symbols count from 1, and 0 is none."""
    return F.embedding(numbers, F.pad(vectors, (0, 0, 1, 0)))


def _means(vectors: Tensor, numbers: Tensor, count: int) -> Tensor:
    sums = vectors.new_zeros(count + 1, vectors.shape[1]).index_add(0, numbers, vectors)
    return (sums / torch.bincount(numbers, minlength=count + 1).clamp(min=1)[:, None])[1:]
