"""Charts as SVG. Their titles and legends are the page's, so no user's text reaches a figure."""

import io
import itertools
from collections.abc import Iterable, Mapping

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lemmata.report.curves import Band, Chart

# Okabe and Ito's colours, which stay apart for colour-blind readers, and two more.
_COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #333333 #999999 #6a3d9a"
_MOST_POINTS_MARKED = 30


def colours_for(labels: Iterable[str]) -> dict[str, str]:
    return dict(zip(labels, itertools.cycle(_COLOURS.split())))


def draw(axes: Axes, bands: Mapping[str, Band], colours: Mapping[str, str]) -> None:
    for label, band in bands.items():
        marker = "." if len(band.x) <= _MOST_POINTS_MARKED else ""
        axes.plot(band.x, band.middle, color=colours[label], marker=marker, label=label)
        if (band.low < band.high).any():
            axes.fill_between(band.x, band.low, band.high, color=colours[label], alpha=0.2, lw=0)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e5e5e5")
    if all(band.low.min() >= 0 for band in bands.values()):
        axes.set_ylim(bottom=0)


def svg(chart: Chart, colours: Mapping[str, str]) -> str:
    figure = Figure(figsize=(4.4, 2.6))
    axes = figure.add_axes((0.13, 0.18, 0.84, 0.78), xlabel=chart.x_label)
    draw(axes, chart.bands, colours)
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", metadata=metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]
