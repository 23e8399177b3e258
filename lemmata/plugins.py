"""What a user's plug-ins implement, and what they are given. docs/plugins.md has examples.

Any of them may also have `observe(outcomes)`, and `state_dict()` with `load_state_dict(state)`.
"""

from typing import TYPE_CHECKING, Any

from lemmata.agent.registry import register_network
from lemmata.library.admission import Admission, Candidate
from lemmata.logic.statement import Statement
from lemmata.loop.records import Iteration
from lemmata.loop.user_plugins import Callback
from lemmata.posing.protocols import Context, Filter, Source
from lemmata.prover.outcomes import Outcome
from lemmata.prover.scoring import Scorer

if TYPE_CHECKING:
    from lemmata.agent.network import Network
    from lemmata.agent.portable import PortableNetwork

__all__ = [
    "Admission",
    "Callback",
    "Candidate",
    "Context",
    "Filter",
    "Iteration",
    "Network",
    "Outcome",
    "PortableNetwork",
    "Scorer",
    "Source",
    "Statement",
    "register_network",
]


def __getattr__(name: str) -> Any:
    # Importing torch takes seconds, so it waits until a network is asked for.
    if name == "Network":
        from lemmata.agent.network import Network

        return Network
    if name == "PortableNetwork":
        from lemmata.agent.portable import PortableNetwork

        return PortableNetwork
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
