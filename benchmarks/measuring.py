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
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.monotonic() - started, usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
"""


class Cost(NamedTuple):
    seconds: float
    # Of the largest of its processes.
    megabytes: float
    # Of all its processes.
    cpu_seconds: float


def run_measured(*arguments: str) -> Cost:
    """Runs `lemmata` with these arguments."""
    command = [sys.executable, "-c", _MEASURER, sys.executable, "-m", "lemmata", *arguments]
    seconds, peak, busy = map(float, subprocess.check_output(command).split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), busy)


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown. Each row is printed as soon as it is there."""
    for row in itertools.chain([head, ["---"] * len(head)], rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
