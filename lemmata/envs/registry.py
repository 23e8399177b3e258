"""The backend of each prover."""

from lemmata.envs.backend import BackendFactory
from lemmata.envs.coq.backend import CoqBackend
from lemmata.envs.lean.backend import LeanBackend
from lemmata.envs.peano import PeanoBackend
from lemmata.envs.provers import SUFFIXES

FACTORIES: dict[str, BackendFactory] = {
    "peano": PeanoBackend,
    "lean": LeanBackend,
    "coq": CoqBackend,
}


def register_backend(prover: str, factory: BackendFactory, *, suffix: str) -> None:
    """Makes `prover` known to `Problem`, along with files that end in `suffix`."""
    SUFFIXES[prover], FACTORIES[prover] = suffix, factory
