"""Finding the programs of provers."""

import os
import shutil
import sys
from pathlib import Path


def find_program(name: str) -> str | None:
    """`make tools` puts programs beside this Python, which need not be on the path."""
    beside = Path(sys.executable).parent
    return shutil.which(name, path=f"{os.environ.get('PATH', os.defpath)}{os.pathsep}{beside}")
