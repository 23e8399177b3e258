"""All of a run's sources, filters, scorer and callbacks: the user's, and our own beside them."""

from collections.abc import Sequence
from typing import Any

from lemmata.loop.blame import blaming
from lemmata.loop.blamed import BlamedSource, blamed
from lemmata.loop.records import Iteration
from lemmata.loop.user_plugins import REFUTED, SETTLED, UserPlugins
from lemmata.posing.filters import Unsettled
from lemmata.posing.protocols import Filter, Source
from lemmata.posing.resources import Resources
from lemmata.posing.sources import NAMES, own_sources
from lemmata.prover.outcomes import Outcome
from lemmata.prover.scoring import Scorer
from lemmata.run.storage.plugin_states import States, decode_states, encode_states


class PluginSet:
    def __init__(
        self, users: UserPlugins, resources: Resources, scorer: Scorer, poses: bool
    ) -> None:
        """`scorer` serves unless the user has one. Only a run that `poses` has our sources."""
        self._users, self._poses, self._callbacks = users, poses, users.callbacks
        self.scorer: Scorer = scorer if users.scorer is None else blamed("scorer", users.scorer)
        # Those of plug-ins that this launch lacks. A later one may have them again.
        self._absent_states: States = {}
        self.turn_to(resources, b"")

    def turn_to(self, resources: Resources, own_states: bytes) -> None:
        """Makes our own anew, for another theory. `own_states` are empty, or from `save_own`."""
        users, own = self._users, own_sources(resources) if self._poses else {}
        # The user's sources come first, so that they get their shares.
        self.sources: dict[str, Source] = {
            **{name: BlamedSource(f"sources.{name}", each) for name, each in users.sources.items()},
            **own,
        }
        # Testing costs most, so it comes last.
        self.filters: dict[str, Filter] = {
            SETTLED: Unsettled(resources.settled),
            **{name: blamed(f"filters.{name}", each) for name, each in users.filters.items()},
            **({REFUTED: resources.unrefuted} if resources.refutes else {}),
        }
        self._own: dict[str, Any] = {f"sources.{name}": each for name, each in own.items()}
        self._all = self._own | users.by_key()
        for key, state in (decode_states(own_states) if own_states else {}).items():
            if key in self._own:
                self._own[key].load_state_dict(state)

    def save_own(self) -> bytes:
        own = self._own.items()
        return encode_states(
            {k: each.state_dict() for k, each in own if hasattr(each, "state_dict")}
        )

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        distinct = {id(each): (key, each) for key, each in self._all.items()}
        for key, plugin in distinct.values():
            if hasattr(plugin, "observe"):
                with blaming(key):
                    plugin.observe(list(outcomes))

    def call_back(self, iteration: Iteration) -> None:
        for name, callback in self._callbacks.items():
            with blaming(f"callbacks.{name}"):
                callback(iteration)

    def save(self) -> bytes:
        states = dict(self._absent_states)
        for key, plugin in self._stateful().items():
            with blaming(key):
                states[key] = plugin.state_dict()
        return encode_states(states)

    def restore(self, content: bytes) -> None:
        states = decode_states(content)
        for key, plugin in self._stateful().items():
            if key in states:
                with blaming(key):
                    plugin.load_state_dict(states.pop(key))
        self._absent_states = states

    def absent(self) -> list[str]:
        """The user's plug-ins that have a stored state, and were not given again."""
        return [key for key in self._absent_states if key.removeprefix("sources.") not in NAMES]

    def _stateful(self) -> dict[str, Any]:
        return {key: each for key, each in self._all.items() if hasattr(each, "state_dict")}
