"""Reading what the config's `theories` names."""

import os
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from lemmata._peano import InputError
from lemmata.logic.theory import Theory, TheoryRecord, shipped_theories
from lemmata.run.config.schema import Config, TheoryConfig

_SUFFIXES = (".p", ".smt2")


def read_theories(config: Config) -> list[Theory]:
    """In an order that the seed decides, so that no folder is left behind and forgotten."""
    visited = [place for entry in config.theories or [] for place in _places(entry)]
    loaded: dict[str | Path, Theory] = {}
    named: dict[str, str | Path] = {}
    for place in visited:
        if _identity(place) not in loaded:
            theory = loaded[_identity(place)] = _load(place)
            if (other := named.setdefault(theory.name, place)) != place:
                raise InputError(
                    f"theories: {other} and {place} are both called {theory.name}, "
                    "and each needs a name of its own"
                )
    theories = [loaded[_identity(place)] for place in visited]
    return random.Random(config.seed).sample(theories, len(theories))


def changed_theories(config: Config, kept: Sequence[TheoryRecord]) -> list[str]:
    """The names of those whose files no longer say what a run has kept."""
    sources = {each["name"]: each["source"] for each in kept}
    try:
        theories = dict.fromkeys(read_theories(config))
    except InputError:
        # A run may have been moved away from its theories' files.
        return []
    return sorted(it.name for it in theories if sources.get(it.name, it.source) != it.source)


def _places(entry: str) -> Iterator[str | Path]:
    """A theory's name, or the paths of files."""
    path = Path(entry).expanduser()
    if entry in shipped_theories():
        yield entry
    elif path.is_dir():
        files = [it for it in sorted(path.glob("[!.]*")) if it.suffix.lower() in _SUFFIXES]
        if not files:
            raise InputError(
                f"theories: there is no .p or .smt2 file in {entry}. Subfolders are not searched"
            )
        yield from files
    elif path.exists():
        yield path
    elif path.suffix or os.sep in entry:
        raise InputError(f"theories: there is no file or folder {entry}")
    else:
        yield entry


def _identity(place: str | Path) -> str | Path:
    """A link gives its theory another name, so only its folder is resolved."""
    return place.parent.resolve() / place.name if isinstance(place, Path) else place


def _load(place: str | Path) -> Theory:
    return Theory.load(place) if isinstance(place, Path) else TheoryConfig(name=place).load()
