"""Runs the conjecture-prove loop. Settings are Hydra overrides.

examples:
  lemmata bootstrap theory=groups iterations=3
  lemmata bootstrap +continue=outputs/RUN iterations=10
  lemmata bootstrap --multirun theory=groups,lists seed=0,1,2 hydra/launcher=joblib
"""

import argparse
import gc
import sys
import time
from pathlib import Path

from lemmata._peano import InputError

# A teacher makes millions of small records. At Python's 700, collecting is a sixth of its time.
_YOUNG_OBJECTS = 100_000
_INFO = ("all", "config", "defaults", "defaults-tree", "plugins", "searchpath")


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
    one = parser.add_mutually_exclusive_group().add_argument
    one("--run", "-r", action="store_true", help="one run, which is the default")
    one("--multirun", "-m", action="store_true", help="sweep over values such as a,b or range(3)")
    add("--cfg", "-c", choices=["job", "hydra", "all"], help="print the config and do not run")
    add("--resolve", action="store_true", help="with --cfg: resolve interpolations")
    add("--package", "-p", metavar="KEY", help="with --cfg: print only this section")
    one("--info", "-i", nargs="?", const="all", choices=_INFO, help="print what Hydra knows")
    one("--hydra-help", action="store_true", help="print Hydra's help")


def run(options: argparse.Namespace) -> int:
    started = time.monotonic()
    # Imported here so that --help does not wait for Hydra.
    from omegaconf import OmegaConf

    from lemmata.cli.hydra_job import check_jobs, hand_over
    from lemmata.loop.hardware import spin_briefly
    from lemmata.run.config.compose import plan
    from lemmata.run.config.mistakes import raise_together

    if (options.resolve or options.package) and not options.cfg:
        raise InputError("--resolve and --package go with --cfg")
    spin_briefly()
    gc.set_threshold(_YOUNG_OBJECTS)
    planned = plan(options.config_name, options.overrides, options.config_dir, options.multirun)
    if options.cfg or options.info or options.hydra_help:
        raise_together(mistake for job in planned.jobs for mistake in job.mistakes)
        for warning in planned.jobs[0].warnings:
            print(f"warning: {warning}", file=sys.stderr)
    else:
        check_jobs(planned)
    # Hydra prints the config of no sweep, and knows nothing of a stored one.
    if (
        options.cfg == "job"
        and not options.package
        and (options.multirun or planned.jobs[0].resumes)
    ):
        print("---\n".join(OmegaConf.to_yaml(job.config) for job in planned.jobs), end="")
    else:
        hand_over(planned, options.config_name, options.config_dir, _flags(options), started)
    return 0


def _flags(options: argparse.Namespace) -> list[str]:
    if options.cfg:
        package = [f"--package={options.package}"] if options.package else []
        return [f"--cfg={options.cfg}", *package, *(["--resolve"] if options.resolve else [])]
    if options.info or options.hydra_help:
        return [f"--info={options.info}" if options.info else "--hydra-help"]
    return ["--multirun"] if options.multirun else []
