"""Running a command, measuring it, and printing the figures."""

import itertools
import subprocess
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# A child inherits its parent's peak memory, so a small process in between takes the measure.
_MEASURER = """
import resource, subprocess, sys, time
started = time.monotonic()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    # Of the largest of its processes.
    megabytes: float


def run_measured(*arguments: str) -> Cost:
    """Runs `lemmata` with these arguments."""
    command = [sys.executable, "-c", _MEASURER, sys.executable, "-m", "lemmata", *arguments]
    seconds, peak = subprocess.check_output(command).split()
    return Cost(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10))


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown. Each row is printed as soon as it is there."""
    for row in itertools.chain([head, ["---"] * len(head)], rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
