"""Where the shipped agent is. Finding it needs no torch."""

import os
from pathlib import Path

PRETRAINED = "pretrained"
PRETRAINED_FILE = Path(__file__).with_name("pretrained.pt")


def locate(agent: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """`agent` is a path, or `pretrained` where `folder` has no checkpoint or run of that name."""
    path = folder / Path(agent).expanduser()
    is_shipped = os.fspath(agent) == PRETRAINED and not (path.is_file() or any(path.glob("*.pt")))
    return PRETRAINED_FILE if is_shipped else path
