"""A user's plug-ins, checked against their protocols."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from lemmata._peano import InputError
from lemmata.library.admission import Admission
from lemmata.loop.records import Iteration
from lemmata.posing.protocols import DEFAULT_SHARE, Filter, Source
from lemmata.posing.sources import NAMES
from lemmata.prover.goals import GOAL, WANTED
from lemmata.prover.outcomes import FIXED, HINDSIGHT, PINNED
from lemmata.prover.scoring import Scorer
from lemmata.run.config.schema import Config

T = TypeVar("T")
# By name, or else named after their classes or functions.
Given = Mapping[str, T] | Iterable[T]
SETTLED, REFUTED = "settled", "refuted"
# A user's source may have had one of these names before we did, so only a run that uses them
# reserves them.
_AIMED = ("laws", "prompted", GOAL, WANTED, PINNED)
_RESERVED = {
    "sources": (*(name for name in NAMES if name not in _AIMED), FIXED, HINDSIGHT),
    "filters": (SETTLED, REFUTED, "ill_typed"),
}
_TAKEN = "is the name of one of Lemmata's own; choose another"


class Callback(Protocol):
    def __call__(self, iteration: Iteration, /) -> object:
        """Called after each iteration is saved."""


@dataclass(frozen=True)
class UserPlugins:
    sources: dict[str, Source]
    filters: dict[str, Filter]
    scorer: Scorer | None
    callbacks: dict[str, Callback]
    admission: Admission | None

    @classmethod
    def of(
        cls,
        sources: Given[Source] = (),
        filters: Given[Filter] = (),
        scorer: Scorer | None = None,
        callbacks: Given[Callback] = (),
        admission: Admission | None = None,
    ) -> Self:
        plugins = cls(
            _named("sources", sources),
            _named("filters", filters),
            scorer,
            _named("callbacks", callbacks),
            admission,
        )
        faults = (fault_of(key, each) for key, each in plugins.by_key().items())
        if listed := "\n".join(filter(None, faults)):
            raise InputError(listed)
        return plugins

    def __or__(self, other: Self) -> Self:
        """Of two with one name, the other's counts."""
        scorer = self.scorer if other.scorer is None else other.scorer
        sources, filters = self.sources | other.sources, self.filters | other.filters
        admission = self.admission if other.admission is None else other.admission
        return type(self)(sources, filters, scorer, self.callbacks | other.callbacks, admission)

    def require_free_names(self, config: Config, has_pins: bool) -> None:
        for name in _AIMED if config.goals or config.sources.laws or has_pins else ():
            if name in self.sources:
                raise InputError(f"plugins.sources.{name}: `{name}` {_TAKEN}")

    def by_key(self) -> dict[str, object]:
        """Each under its key in a config's `plugins`."""
        return {
            **{f"sources.{name}": each for name, each in self.sources.items()},
            **{f"filters.{name}": each for name, each in self.filters.items()},
            **({} if self.scorer is None else {"scorer": self.scorer}),
            **({} if self.admission is None else {"admission": self.admission}),
            **{f"callbacks.{name}": each for name, each in self.callbacks.items()},
        }


def fault_of(key: str, plugin: object) -> str | None:
    """Why `plugin` cannot be what its key says."""
    kind, _, name = key.partition(".")
    if name in _RESERVED.get(kind, ()):
        return f"plugins.{key}: `{name}` {_TAKEN}"
    if isinstance(plugin, type):
        return f"plugins.{key} is the class {plugin.__name__}; give an object, {plugin.__name__}()"
    if hasattr(plugin, "state_dict") != hasattr(plugin, "load_state_dict"):
        return f"plugins.{key} needs both state_dict() and load_state_dict(), or neither"
    if kind != "sources":
        return None if callable(plugin) else f"plugins.{key} cannot be called"
    if not callable(getattr(plugin, "propose", None)):
        return f"plugins.{key} has no method propose(context, count)"
    share = getattr(plugin, "share", DEFAULT_SHARE)
    is_share = isinstance(share, int | float) and 0 <= share <= 1
    return None if is_share else f"the share of plugins.{key} must be from 0 to 1, not {share!r}"


def _named(kind: str, given: Given[T]) -> dict[str, T]:
    if isinstance(given, Mapping):
        return dict(given)
    if not isinstance(given, Iterable):
        raise InputError(f"{kind} must be a list, or a dict by name")
    named: dict[str, T] = {}
    for number, each in enumerate(given, 1):
        name = getattr(each, "__name__", type(each).__name__).strip("<>").lower()
        is_taken = name in named or name in _RESERVED.get(kind, ())
        named[f"{name}_{number}" if is_taken else name] = each
    return named
