"""Which curves the report shows, and their points."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmata.report.runs import StoredRun

Points = list[tuple[float, float]]


class Band(NamedTuple):
    """The median of several seeds, between their least and their greatest."""

    x: NDArray[np.float64]
    low: NDArray[np.float64]
    middle: NDArray[np.float64]
    high: NDArray[np.float64]


class Chart(NamedTuple):
    title: str
    x_label: str
    bands: dict[str, Band]


class _Topic(NamedTuple):
    title: str
    x_label: str
    series: Mapping[str, Callable[[StoredRun], Points]]


# Each title with the field of metrics.jsonl whose entries are its series.
_FIELDS = {
    "Goals": "goals",
    "Searched conjectures by status": "counts",
    "The conjecturer's samples": "samples",
    "Steps in a proof": "proof_length",
    "Difficulty thresholds (log-probability)": "thresholds",
    "Lemmas": "library",
    "Losses": "losses",
    "Seconds per stage": "seconds",
}


def charts(groups: Mapping[str, Sequence[StoredRun]]) -> Iterator[Chart]:
    """For one config a chart holds a topic's series. For several it holds one series of each."""
    for topic in _topics([run for group in groups.values() for run in group]):
        table = {
            series: {
                label: band
                for label, group in groups.items()
                if (band := _band([points(run) for run in group]))
            }
            for series, points in topic.series.items()
        }
        table = {
            k: v for k, v in table.items() if any(b.high.any() or b.low.any() for b in v.values())
        }
        if len(groups) > 1:
            for series, bands in table.items():
                yield Chart(f"{topic.title}: {series}", topic.x_label, bands)
        elif table:
            bands = {series: band for series, one in table.items() for band in one.values()}
            yield Chart(topic.title, topic.x_label, bands)


def _topics(runs: Sequence[StoredRun]) -> Iterator[_Topic]:
    sets = dict.fromkeys(name for run in runs for name in run.inputs.statement_sets)
    for axis, label in (("iterations", "iterations trained"), ("seconds", "seconds")):
        series = {name: partial(_scores, name, axis) for name in sets}
        yield _Topic("Statements proved (%)", label, series)
    for title, field in _FIELDS.items():
        rows = (row for run in runs for row in run.metrics)
        keys = dict.fromkeys(key for row in rows for key in row.get(field) or {})
        if field == "counts":
            # Only a sample of the refuted are outcomes. The samples' chart counts them all.
            keys.pop("refuted", None)
        yield _Topic(title, "iteration", {key: partial(_entries, field, key) for key in keys})


def _scores(name: str, axis: str, run: StoredRun) -> Points:
    scored = [(each, each.scores[name]) for each in run.evaluations() if name in each.scores]
    return [(getattr(each, axis), 100 * s["proved"] / s["total"]) for each, s in scored]


def _entries(field: str, key: str, run: StoredRun) -> Points:
    values: list[tuple[int, Any]] = [
        (row["iteration"], (row.get(field) or {}).get(key)) for row in run.metrics
    ]
    return [(iteration, value) for iteration, value in values if value is not None]


def _band(seeds: Sequence[Points]) -> Band | None:
    """Between its own points a seed is interpolated. Beyond them it does not count."""
    curves = [np.array(points, float).T for points in seeds if points]
    if not curves:
        return None
    grid = np.unique(np.concatenate([x for x, _ in curves]))
    values = np.array([np.interp(grid, x, y, left=np.nan, right=np.nan) for x, y in curves])
    return Band(grid, np.nanmin(values, 0), np.nanmedian(values, 0), np.nanmax(values, 0))
