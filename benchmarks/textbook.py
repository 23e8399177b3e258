"""Makes the runs behind docs/learning.md that FOLDER lacks, and prints that page's tables.

All of them take three and a half hours. The tables hold what FOLDER has the runs for.

examples:
  python benchmarks/textbook.py outputs/textbook --curves docs/curves
  python benchmarks/textbook.py outputs/textbook --only 'lists-*'
"""

import argparse
import dataclasses
import functools
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

import rates
from experiments import (
    ABLATED_THEORIES,
    ABLATION_ITERATIONS,
    ABLATIONS,
    SEEDS,
    THEORIES,
    ablation_name,
    cost_of,
    is_done,
    metrics_of,
    run_missing,
)
from matplotlib.figure import Figure
from measuring import print_table

from lemmata.agent.agent import Agent
from lemmata.agent.devices import use_threads
from lemmata.logic.lemmas import offers
from lemmata.logic.theory import Theory
from lemmata.prover.results import SearchResult
from lemmata.prover.search import search
from lemmata.prover.settings import DEFAULT_TASK_SIZE, MAX_NODES
from lemmata.report.curves import charts
from lemmata.report.drawing import colours_for, draw
from lemmata.report.runs import read_runs
from lemmata.run.inputs import Inputs
from lemmata.run.storage.history import read_outcomes

# About what the model takes for 1,000 expansions.
_EQUAL_TIME = dataclasses.replace(rates.PLAIN, expansions=MAX_NODES, timeout=0.25)
Row = Sequence[object]


@functools.cache
def results(
    run: Path, model: bool = True, library: bool = True, timed: bool = False
) -> dict[str, dict[str, SearchResult]]:
    """Of each statement of each set, with the run's last agent."""
    agent, settings = Agent.load(run), _EQUAL_TIME if timed else rates.PLAIN
    settings = dataclasses.replace(settings, big_steps=agent.big_steps)
    rules = agent.theory.with_lemmas(offers(agent.lemmas) if library else [])
    sets: dict[str, dict[str, SearchResult]] = {}
    for title, statements in Inputs.read(run).statement_sets.items():
        for at in range(0, len(statements), DEFAULT_TASK_SIZE):
            names, texts = zip(*statements[at : at + DEFAULT_TASK_SIZE], strict=True)
            found = search(rules, texts, settings, agent if model else None)
            sets.setdefault(title, {}).update(zip(names, found, strict=True))
    return sets


def _proved(found: dict[str, SearchResult]) -> int:
    return sum(result.found is not None for result in found.values())


def _seeds(folder: Path, theory: str) -> list[Path]:
    return [folder / f"{theory}-{seed}" for seed in SEEDS]


def _theories(folder: Path) -> list[str]:
    return [theory for theory in THEORIES if all(map(is_done, _seeds(folder, theory)))]


def _listed(values: Sequence[float]) -> str:
    return ", ".join(f"{value:.0f}" for value in values)


def textbook(folder: Path) -> Iterator[Row]:
    yield "Runs", "Set", "Of", "Proved", "Median", "Iterations", "CPU seconds", "Missed"
    groups = {theory: _seeds(folder, theory) for theory in _theories(folder)}
    singles = ("nat-mul-longer", "held-out")
    groups |= {name: [folder / name] for name in singles if is_done(folder / name)}
    for name, runs in groups.items():
        for title, first in results(runs[0]).items():
            each = [results(run)[title] for run in runs]
            scores = [_proved(found) for found in each]
            missed = [name for name in first if not all(found[name].found for found in each)]
            yield (
                *(name, title, len(first), _listed(scores), statistics.median(scores)),
                _listed([len(metrics_of(run)) for run in runs]),
                _listed([cost_of(run).cpu_seconds for run in runs]),
                ", ".join(missed),
            )


def model_worth(folder: Path) -> Iterator[Row]:
    yield (
        *("Set", "Network", "Uniform", "Expansions on what both prove"),
        *("In equal time: model", "uniform", "uniform, no library"),
    )
    for runs in (_seeds(folder, theory) for theory in _theories(folder)):
        for title in results(runs[0]):
            pairs = [
                (ours, results(run, model=False)[title][name])
                for run in runs
                for name, ours in results(run)[title].items()
            ]
            counts = [sum(bool(pair[side].found) for pair in pairs) for side in (0, 1)]
            both = [pair for pair in pairs if pair[0].found and pair[1].found]
            spent = [sum(pair[side].expansions for pair in both) for side in (0, 1)]
            timed = [
                sum(_proved(results(run, model, library, timed=True)[title]) for run in runs)
                for model, library in ((True, True), (False, True), (False, False))
            ]
            yield title, *counts, f"{spent[0]:,} against {spent[1]:,}", *timed


def conjecturer(folder: Path) -> Iterator[Row]:
    yield "Open samples (%)", "First iteration", "Last three"

    def share(rows: Sequence[dict[str, dict[str, int]]]) -> float:
        samples = [row["samples"] for row in rows]
        return 100 * sum(s["open"] for s in samples) / sum(sum(s.values()) for s in samples)

    for theory in _theories(folder):
        metrics = [metrics_of(run) for run in _seeds(folder, theory)]
        parts = (slice(1), slice(-3, None))
        yield theory, *(_listed([share(rows[part]) for rows in metrics]) for part in parts)


def ablations(folder: Path) -> Iterator[Row]:
    titles = [p.stem for theory in ABLATED_THEORIES for p in Theory.load(theory).statement_sets]
    yield "Without", *titles, "CPU seconds"
    for part in [*ABLATIONS, "paper"]:
        runs = [folder / ablation_name(theory, part) for theory in ABLATED_THEORIES]
        if not all(map(is_done, runs)):
            continue
        scores = [
            f"{_proved(found)} ({sum(each.expansions for each in found.values()):,})"
            for run in runs
            for found in results(run).values()
        ]
        label = "all our additions" if part == "paper" else part
        yield label, *scores, _listed([cost_of(run).cpu_seconds for run in runs])


def paper_measure(folder: Path) -> Iterator[Row]:
    yield "Iteration", *range(ABLATION_ITERATIONS)
    for theory in ABLATED_THEORIES:
        if not is_done(run := folder / ablation_name(theory, "paper")):
            continue
        rows = metrics_of(run)
        lengths = ("{mean:.2f} ({max})".format(**row["proof_length"]) for row in rows)
        yield f"{theory}: mean steps (longest)", *lengths
        yield f"{theory}: mean log-probability", *(f"{row['logprob']:.2f}" for row in rows)


def library_size(folder: Path) -> Iterator[Row]:
    """Most libraries stay below 200, so they are filled up with the run's smallest theorems."""
    yield "Microseconds an expansion", "20 lemmas", "200 lemmas", "Ratio"
    for theory in _theories(folder):
        run = _seeds(folder, theory)[0]
        agent, proved = Agent.load(run), [each.problem for each in read_outcomes(run) if each.proof]
        lemmas = [each.statement for each in sorted(agent.lemmas, key=lambda e: not e.is_offered)]
        smallest = sorted(agent.theory.statements(proved), key=lambda each: each.size)
        lemmas = list(dict.fromkeys(lemmas + [each.text for each in smallest]))
        offered = [(number, f"lemma_{number}", text) for number, text in enumerate(lemmas)]
        false = rates.false_statements(agent.theory, DEFAULT_TASK_SIZE)
        few, many = (
            1e6 / rates.profile_search(rules, agent, false).expansions_a_second
            for rules in (agent.theory.with_lemmas(offered[:count]) for count in (20, 200))
        )
        yield theory, f"{few:.0f}", f"{many:.0f}", f"{many / few:.1f}"


def draw_curves(folder: Path, output: Path) -> None:
    output.mkdir(exist_ok=True)
    for theory in _theories(folder):
        own = charts({theory: read_runs(_seeds(folder, theory))})
        bands = next(chart for chart in own if chart.x_label == "seconds").bands
        figure = Figure(figsize=(4, 2.4), layout="constrained")
        axes = figure.add_subplot(xlabel="seconds", ylabel="statements proved (%)", title=theory)
        draw(axes, bands, colours_for(bands))
        axes.legend(frameon=False, loc="lower right")
        figure.savefig(output / f"{theory}.png", dpi=100, metadata={"Software": None})


def main() -> None:
    tables = (textbook, model_worth, conjecturer, ablations, paper_measure, library_size)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", default="*", metavar="GLOB", help="the names of the runs to make")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time, which share the cores")
    parser.add_argument(
        "--curves", type=Path, metavar="DIR", help="where to draw each theory's curve"
    )
    options = parser.parse_args()
    run_missing(options.folder, options.only, options.jobs)
    use_threads(1)
    for table in tables:
        head, *body = table(options.folder)
        if body:
            print_table([str(cell) for cell in head], body)
    if options.curves:
        draw_curves(options.folder, options.curves)


if __name__ == "__main__":
    main()
