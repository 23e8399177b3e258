"""Writing the page: one file, which needs no network."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lemmata.logic.files import write_atomically
from lemmata.report import findings
from lemmata.report.curves import charts
from lemmata.report.drawing import colours_for, svg
from lemmata.report.runs import by_config, differences, read_runs


def write_report(paths: Sequence[Path], output: Path) -> None:
    runs = read_runs(paths)
    groups, figures = by_config(runs), []
    for chart in charts(groups):
        colours = colours_for(groups if len(groups) > 1 else chart.bands)
        figures.append((chart, colours, svg(chart, colours)))
    templates = Environment(
        loader=PackageLoader("lemmata.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        runs=runs,
        has_bands=len(groups) < len(runs),
        differences=differences(runs),
        figures=figures,
        goals=[findings.goal_rows(run) for run in runs],
        listing=findings.list_outcomes(runs),
        graphs=[findings.library_graph(run) for run in runs],
        sets=findings.statement_sets(runs),
    )
    write_atomically(output, page)
