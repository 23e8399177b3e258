"""Writes one page that shows what a run has learned, or several runs side by side.

examples:
  lemmata report outputs/RUN
  lemmata report multirun/SWEEP/*/ --output sweep.html
"""

import argparse
from pathlib import Path

from lemmata.cli.options import require_writable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="it may still be going")
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        metavar="FILE.html",
        help="default: report.html in the run, or for several runs in the current folder",
    )


def run(options: argparse.Namespace) -> int:
    from lemmata.run.storage.directory import require_run

    runs = [path.expanduser() for path in options.runs]
    for path in runs:
        require_run(path)
    output = options.output or (runs[0] if len(runs) == 1 else Path()) / "report.html"
    require_writable(output)

    from lemmata.report.page import write_report

    write_report(runs, output)
    print(output)
    return 0
