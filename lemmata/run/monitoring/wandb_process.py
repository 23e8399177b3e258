"""Logs to wandb what arrives on standard input: the run's description, then a line an iteration."""

import json
import os
import queue
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from typing import Any

_COLUMNS = ["iteration", "name", "statement", "difficulty", "source", "steps", "proof"]
# How long this process may outlive a teacher that was killed.
_ORPHAN_SECONDS = 30


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}/")
        elif value is not None:
            yield f"{prefix}{key}", value


def _read(messages: "queue.SimpleQueue[Any]") -> None:
    for line in sys.stdin.buffer:
        if line.endswith(b"\n"):
            messages.put(json.loads(line))
    messages.put(None)
    signal.alarm(_ORPHAN_SECONDS)


def _track(messages: "queue.SimpleQueue[Any]") -> None:
    import wandb

    description = messages.get()
    description |= {"resume": "allow", "settings": wandb.Settings(console="off", silent=True)}
    try:
        run = wandb.init(**description)
    except wandb.Error as error:
        print(
            f"warning: wandb is offline ({str(error).splitlines()[0]}); "
            f"`wandb sync {description['dir']}/wandb/offline-run-*` uploads the run later",
            file=sys.stderr,
        )
        run = wandb.init(**description, mode="offline")
    if run.url:
        print(f"wandb: {run.url}", file=sys.stderr)
    # wandb drops rows whose own step goes back, as it would after a resume.
    run.define_metric("*", step_metric="iteration")
    for message in iter(messages.get, None):
        row = dict(_flattened(message["metrics"]))
        if theorems := [[each[column] for column in _COLUMNS] for each in message["theorems"]]:
            row["new_theorems"] = wandb.Table(columns=[*_COLUMNS], data=theorems)
        run.log(row)
    run.finish()


if __name__ == "__main__":
    received: "queue.SimpleQueue[Any]" = queue.SimpleQueue()
    threading.Thread(target=_read, args=[received], daemon=True).start()
    try:
        _track(received)
    except Exception as failure:  # whatever wandb raises, the run goes on
        print(f"warning: going on without wandb: {failure!r}", file=sys.stderr, flush=True)
        os._exit(1)
