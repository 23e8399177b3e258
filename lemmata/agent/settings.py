"""Plain records about agents, which can be imported without torch."""

from dataclasses import dataclass

PRECISIONS = ("fp32", "bf16")


@dataclass(frozen=True)
class Shape:
    n_layer: int
    n_head: int
    n_embd: int
