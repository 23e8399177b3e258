"""The engine's arrays as tensors."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lemmata._peano import POINTER_SLOTS

# Each group of sequences costs a call, so few are worth having.
_GROUP_LIMITS = (12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_TOKENS_WORTH_GROUPING = 1024
# CUDA's attention kernels fail on more than 65,535 sequences, and their gradients on fewer.
_SEQUENCES_PER_GROUP = 16_384


def to_device(array: NDArray[Any], device: torch.device) -> Tensor:
    """From pinned memory a GPU copies without making this thread wait."""
    tensor = torch.from_numpy(array)
    return tensor if device.type == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


@dataclass(frozen=True)
class Layout:
    """How sequences, which may share tokens, are grouped by length for attention. It alone pads."""

    shapes: list[tuple[int, int]]  # each group's sequences and their padded length
    spread: Tensor  # [padded tokens] the token in each padded place
    collect: Tensor  # [tokens] a padded place of each token
    last: Tensor  # [sequences] the last token of each

    @classmethod
    def of(cls, paths: NDArray[np.int64], lengths: NDArray[np.int64], device: torch.device) -> Self:
        ends = np.cumsum(lengths)
        is_small = len(lengths) * lengths.max() <= _TOKENS_WORTH_GROUPING
        groups = np.searchsorted(() if is_small else _GROUP_LIMITS, lengths)
        groups += (len(_GROUP_LIMITS) + 1) * (np.arange(len(lengths)) // _SEQUENCES_PER_GROUP)
        shapes, spread, is_real = [], [], []
        for group in np.flatnonzero(np.bincount(groups)):
            length, end = lengths[groups == group, None], ends[groups == group, None]
            offsets = np.arange(length.max())
            shapes.append((len(length), len(offsets)))
            # Padding repeats the last token. Attention is causal, so no real token sees it.
            spread.append(np.minimum(end - length + offsets, end - 1).ravel())
            is_real.append((offsets < length).ravel())
        tokens, places = paths[np.concatenate(spread)], np.flatnonzero(np.concatenate(is_real))
        collect = np.empty(paths.max() + 1, np.int64)
        collect[tokens[places]] = places
        return cls(shapes, *(to_device(a, device) for a in (tokens, collect, paths[ends - 1])))


@dataclass(frozen=True)
class Batch:
    """States with their moves, and conjectures with their choices."""

    layout: Layout
    tokens: Tensor  # [tokens, 4] rows of the embedding table, to be summed
    move_counts: Tensor  # [sequences]
    rules: Tensor  # [moves] rows of the table of rules; 0 for a hypothesis or `intro`
    pointers: Tensor  # [pointers] a token's index times the number of slots, plus a slot
    pointer_starts: Tensor  # [moves]
    traits: Tensor  # [traits] rows of the table of traits
    trait_starts: Tensor  # [moves]
    choice_tokens: Tensor  # [choices] the token after which each choice is made
    choices: Tensor  # [choices]
    priors: Tensor  # [choices * the grammar's choices] log-priors; -inf where not allowed

    @classmethod
    def of(cls, arrays: dict[str, NDArray[Any]], device: torch.device) -> Self:
        tensors = {
            name: to_device(array, device)
            for name, array in arrays.items()
            if name not in ("paths", "lengths")
        }
        return cls(Layout.of(arrays["paths"], arrays["lengths"], device), **tensors)


def halves(arrays: dict[str, NDArray[Any]]) -> list[dict[str, NDArray[Any]]]:
    """A batch of two or more states as two batches."""
    states = len(arrays["lengths"]) // 2
    places, moves = arrays["lengths"][:states].sum(), arrays["move_counts"][:states].sum()
    pointers, traits = arrays["pointer_starts"][moves], arrays["trait_starts"][moves]
    # Where each array is cut, and what its second half counts from.
    cuts = {
        "lengths": (states, 0),
        "move_counts": (states, 0),
        "paths": (places, 0),
        "rules": (moves, 0),
        "pointers": (pointers, 0),
        "pointer_starts": (moves, pointers),
        "traits": (traits, 0),
        "trait_starts": (moves, traits),
    }
    first = {name: arrays[name][:cut] for name, (cut, _) in cuts.items()}
    second = {name: arrays[name][cut:] - origin for name, (cut, origin) in cuts.items()}
    return [_without_unused_tokens(arrays | half) for half in (first, second)]


def _without_unused_tokens(arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    used, paths = np.unique(arrays["paths"], return_inverse=True)
    tokens, slots = np.divmod(arrays["pointers"], POINTER_SLOTS)
    pointers = np.searchsorted(used, tokens) * POINTER_SLOTS + slots
    return arrays | {"tokens": arrays["tokens"][used], "paths": paths, "pointers": pointers}
