"""The config's keys under `library`."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta


@dataclass
class LibrarySettings:
    enabled: bool = True
    max_lemmas: Annotated[int, Meta(ge=1, le=10_000)] = 64
    # As `Statement.size` counts. None lets it follow the size of the theory's axioms.
    max_size: Annotated[int, Meta(ge=1)] | None = None
    # A statement file. Its statements are posed until they are proved, and then stay on offer.
    pinned: str | None = None
