"""Plain records about agents, which can be imported without torch."""

from dataclasses import dataclass

# The first has weights for each symbol of one theory.
OWN_NETWORKS = BOUND_NETWORK, PORTABLE_NETWORK = "transformer", "portable"
MAX_TRAIN_PROCESSES = 64


@dataclass(frozen=True)
class Shape:
    n_layer: int
    n_head: int
    n_embd: int
    # The oldest checkpoints name none.
    network: str = BOUND_NETWORK
