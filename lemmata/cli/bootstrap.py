"""Runs the conjecture-prove loop. Settings are Hydra overrides.

example:
  lemmata bootstrap theory=groups iterations=3
"""

import argparse
import time


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("overrides", nargs="*", metavar="KEY=VALUE")
    add("--config-name", "-cn", default="bootstrap", metavar="NAME", help="default: %(default)s")
    add("--cfg", "-c", choices=["job"], help="print the config and do not run")


def run(options: argparse.Namespace) -> int:
    started = time.monotonic()
    # Imported here so that --help does not wait for Hydra.
    from lemmata.loop.compose import compose_config, to_yaml
    from lemmata.loop.launch import launch

    composed = compose_config(options.config_name, options.overrides)
    if options.cfg:
        print(to_yaml(composed.config), end="")
    else:
        print(launch(composed, options.overrides, started))
    return 0
