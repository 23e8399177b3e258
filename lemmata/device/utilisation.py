"""The share of some time for which the GPUs, or else the cores, were at work."""

import statistics
import subprocess
import threading
import time
from collections.abc import Sequence
from typing import Self

import psutil

_SAMPLE_SECONDS = 0.25


class Utilisation:
    """Measures while it is entered. `share` stays None if the GPUs do not tell."""

    def __init__(self, gpus: Sequence[str], cores: int) -> None:
        """`gpus` are as nvidia-smi names them. Without any, it is of so many `cores`."""
        self._gpus, self._cores = gpus, cores
        self._samples: list[int] = []
        self._is_over = threading.Event()
        self._sampler = threading.Thread(target=self._sample, daemon=True)
        self.share: float | None = None

    def __enter__(self) -> Self:
        self._started, self._spent = time.monotonic(), _cpu_seconds()
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        seconds = time.monotonic() - self._started
        self._is_over.set()
        self._sampler.join()
        if not self._gpus:
            self.share = min((_cpu_seconds() - self._spent) / seconds / self._cores, 1.0)
        elif self._samples:
            self.share = statistics.fmean(self._samples) / 100

    def _sample(self) -> None:
        command = ["nvidia-smi", "--query-gpu=utilization.gpu", "--format=csv,noheader,nounits"]
        command.append(f"--id={','.join(self._gpus)}")
        while self._gpus and not self._is_over.wait(_SAMPLE_SECONDS):
            try:
                printed = subprocess.run(command, capture_output=True, check=True, timeout=10)
            except (OSError, subprocess.SubprocessError):
                return
            # A slice of a GPU gives [N/A].
            self._samples += [int(word) for word in printed.stdout.split() if word.isdigit()]


def _cpu_seconds() -> float:
    children = psutil.Process().children()
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)
