"""The checkpoint format: plain containers and tensors, so that `weights_only=True` loads it."""

import io
import json
import warnings
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

import torch

from lemmata._peano import InputError
from lemmata.agent.devices import is_out_of_memory
from lemmata.logic.theory import TheoryRecord

FORMAT = "lemmata-agent"
FORMAT_VERSION = 1


class Checkpoint(TypedDict):
    theory: TheoryRecord
    labels: list[str]
    library: list[dict[str, Any]]
    shelves: NotRequired[list[dict[str, Any]]]
    trained_on: list[str]
    big_steps: NotRequired[bool]
    shape: dict[str, Any] | None  # None for the uniform agent
    weights: dict[str, torch.Tensor]


def encode(checkpoint: Checkpoint) -> bytes:
    stored = {"format": FORMAT, "format_version": FORMAT_VERSION, **checkpoint}
    weights = stored.pop("weights")
    # A pickle records which of its strings are one object. Making that independent of where they
    # came from gives equal agents equal bytes, and so equal hashes.
    buffer = io.BytesIO()
    torch.save(json.loads(json.dumps(stored)) | {"weights": weights}, buffer)
    return buffer.getvalue()


def decode(content: bytes, name: str) -> Checkpoint:
    try:
        with warnings.catch_warnings(action="ignore"):
            loaded: Any = torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
    except Exception as error:  # torch raises many kinds, depending on where a file goes wrong
        if is_out_of_memory(error):
            raise MemoryError(f"this machine has no memory left to read {name}") from error
        raise InputError(
            f"{name} is no Lemmata checkpoint: it is damaged, another kind of file, "
            "or a pickled agent such as Minimo's"
        ) from error
    if not isinstance(loaded, dict) or loaded.get("format") != FORMAT:
        raise InputError(f"{name} is a torch file, but no Lemmata checkpoint")
    if loaded.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"{name} has format version {loaded.get('format_version')}, and this Lemmata reads "
            f"version {FORMAT_VERSION}; upgrade Lemmata"
        )
    return cast(Checkpoint, loaded)


def find(path: Path) -> Path:
    """`path` itself, or the newest checkpoint if it is a run directory."""
    if not path.is_dir():
        if not path.exists():
            raise InputError(f"there is no checkpoint or run directory at {path}")
        return path
    numbered = [file for file in path.glob("*.pt") if file.stem.isdecimal()]
    if not numbered:
        raise InputError(f"{path} holds no checkpoint; a run directory has 0.pt, 1.pt and so on")
    return max(numbered, key=lambda file: int(file.stem))
