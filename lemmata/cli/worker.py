"""Runs a Celery worker for the Redis that REDIS names (default: localhost).

examples:
  lemmata worker
  REDIS=redis://:PASSWORD@head:6379 lemmata worker --each-gpu
"""

import argparse
import os
import signal
import subprocess
import sys

from lemmata._peano import InputError
from lemmata.cli.options import add_import_option, import_named, whole_number
from lemmata.cluster.cores import count_cores
from lemmata.cluster.local import default_workers

_LEVELS = ("debug", "info", "warning", "error")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--concurrency",
        "-c",
        type=whole_number(1, 4096),
        metavar="N",
        help="processes of each worker (default: one a core, or four for a GPU)",
    )
    add("--each-gpu", action="store_true", help="start one worker for each visible GPU")
    add("--hostname", "-n", metavar="NAME", help="the worker's name; %%h is this machine's")
    add_import_option(parser)
    add("--loglevel", "-l", type=str.lower, choices=_LEVELS, default="info")


def run(options: argparse.Namespace) -> int:
    from lemmata.cluster.remote.address import Address

    Address.from_environment().require_reachable()
    import_named(options)
    gpus = _visible_gpus()
    name = options.hostname or f"lemmata{os.getpid()}@%h"
    if not options.each_gpu:
        if len(gpus) > 1:
            advice = "--each-gpu starts one for each"
            print(f"warning: this worker uses one of {len(gpus)} GPUs; {advice}", file=sys.stderr)
        # Becoming the worker leaves no process between it and the signals meant for it.
        concurrency = options.concurrency or default_workers(min(len(gpus), 1))
        os.execv(sys.executable, _command(name, concurrency, options))
    if not gpus:
        raise InputError("--each-gpu found no visible GPU; leave it out to work on the cores")

    concurrency = options.concurrency or max(min(default_workers(1), count_cores() // len(gpus)), 1)
    workers = [
        subprocess.Popen(
            _command(f"gpu{gpu}-{name}", concurrency, options),
            env=os.environ | {"CUDA_VISIBLE_DEVICES": gpu},
            # Each signal reaches a worker once, from here. Celery takes a second for "now".
            process_group=0,
        )
        for gpu in gpus
    ]

    def forward(number: int, _frame: object) -> None:
        for worker in workers:
            worker.send_signal(number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT):
        signal.signal(number, forward)
    return int(any([worker.wait() for worker in workers]))  # noqa: C419 - all are waited for


def _visible_gpus() -> list[str]:
    """Each as CUDA_VISIBLE_DEVICES would name it."""
    from lemmata.agent.devices import count_gpus

    named, count = os.environ.get("CUDA_VISIBLE_DEVICES"), count_gpus()
    return (
        [name.strip() for name in named.split(",")][:count] if named else [*map(str, range(count))]
    )


def _command(name: str, concurrency: int, options: argparse.Namespace) -> list[str]:
    celery = [sys.executable, "-m", "celery", "-A", "lemmata.cluster.remote.celery_app", "worker"]
    celery += [f"--include={','.join(options.imports)}"] if options.imports else []
    return [
        *celery,
        f"--hostname={name}",
        f"--concurrency={concurrency}",
        f"--loglevel={options.loglevel}",
        # Otherwise each worker reads the heartbeats of all, which nothing here uses.
        "--without-gossip",
        "--without-mingle",
    ]
