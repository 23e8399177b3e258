"""Runs the conjecture-prove loop. Settings are Hydra overrides.

examples:
  lemmata bootstrap theory=groups iterations=3
  lemmata bootstrap +continue=outputs/RUN iterations=10
  lemmata bootstrap --multirun theory=groups,lists seed=0,1,2
"""

import argparse
import os
import sys
import time
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("overrides", nargs="*", metavar="KEY=VALUE")
    add("--config-name", "-cn", default="bootstrap", metavar="NAME", help="default: %(default)s")
    add(
        *("--config-dir", "-cd", "--config-path", "-cp"),
        type=lambda text: Path(text).expanduser(),
        metavar="DIR",
        help="a folder of your own configs, which come before the shipped ones",
    )
    add("--multirun", "-m", action="store_true", help="one run for each combination of a,b values")
    add("--cfg", "-c", choices=["job"], help="print the config and do not run")


def run(options: argparse.Namespace) -> int:
    started = time.monotonic()
    # Torch's threads wait for each other by spinning, thirty times longer than this by default.
    # When another program takes a core, that can slow training tenfold. It is read on import.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    # Imported here so that --help does not wait for Hydra.
    from lemmata.loop.launch import launch, read_inputs
    from lemmata.run.config.compose import compose_jobs, to_yaml

    jobs = compose_jobs(
        options.config_name, options.overrides, options.config_dir, options.multirun
    )
    if ignored := ", ".join(dict.fromkeys(key for job in jobs for key in job.ignored)):
        print(f"warning: these keys of Minimo's mean nothing here: {ignored}", file=sys.stderr)
    if options.cfg:
        print("---\n".join(to_yaml(job.config) for job in jobs), end="")
        return 0
    # A mistake in the last job is found before the first one runs.
    for number, (job, inputs) in enumerate([(job, read_inputs(job)) for job in jobs]):
        if options.multirun:
            print(f"#{number}: {' '.join(job.overrides)}", flush=True)
        directory, summary = launch(job, inputs, started)
        print(summary, flush=True)
        if job.config.job.report:
            from lemmata.report.page import write_report

            write_report([directory], directory / "report.html")
            print(f"Open {directory / 'report.html'} to see what it learned", flush=True)
        started = time.monotonic()
    return 0
