"""Our own sources. Each is a file whose `build` gives it, or None if it is off."""

from importlib import import_module

from lemmata.posing.protocols import Source
from lemmata.posing.resources import Resources

# They propose and observe in this order, and their outcomes have these names as their source.
NAMES = (
    "retry",
    "laws",
    "subgoal",
    "prompted",
    "model",
    "pair",
)
# It takes the places that the others leave.
FILLER = "model"


def own_sources(resources: Resources) -> dict[str, Source]:
    built = {name: import_module(f"{__name__}.{name}").build(resources) for name in NAMES}
    return {name: source for name, source in built.items() if source is not None}
