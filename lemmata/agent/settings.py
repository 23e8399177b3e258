"""Plain records about agents, which can be imported without torch."""

from dataclasses import dataclass

DEFAULT_NETWORK, PORTABLE_NETWORK = "transformer", "portable"
MAX_TRAIN_PROCESSES = 64


@dataclass(frozen=True)
class Shape:
    n_layer: int
    n_head: int
    n_embd: int
    network: str = DEFAULT_NETWORK
