"""What an agent can do in theories that it never saw, beside what can be done without it.

The theories are those of held_out/ and unseen/, and generated ones of a seed that no agent is
trained on. With --curve it scores checkpoints of a run, and draws the scores against its hours.

examples:
  python benchmarks/transfer.py
  python benchmarks/transfer.py outputs/one outputs/other --seeds 1 --agents-only
  python benchmarks/transfer.py outputs/agent --curve docs/curves/transfer.png
"""

import argparse
import dataclasses
import random
import statistics
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from experiments import metrics_of
from matplotlib.figure import Figure
from measuring import print_table

from lemmata import Agent, Theory
from lemmata.agent.devices import use_threads
from lemmata.agent.inference import Judgement, Promise, StateJudge
from lemmata.cli.options import whole_number
from lemmata.generation.theories import generate
from lemmata.logic.statement_files import read_statements
from lemmata.posing.sampling import sample, sample_batch
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import SearchResult
from lemmata.prover.saturation import Saturation
from lemmata.prover.search import search_unscored
from lemmata.prover.settings import MAX_NODES, SearchSettings, Tuning

WRITTEN = [Path(__file__).parent / name for name in ("held_out", "unseen")]
GENERATED = {"algebra": 16, "predicate": 10, "logic": 6, "program": 4}
_UNSEEN_SEED, _EXPANSIONS, _STATEMENTS, _SAMPLES = 1, 300, 8, 3000
# Of a generated theory's likely theorems: how many are tried, the expansions that make one too
# easy, and the work in which saturation must prove it.
_TRIED, _EASY, _WORK = 200, 20, 100_000
_CURVE_POINTS = 6


class Subject(NamedTuple):
    theory: Theory
    statements: list[str]


class HintsAlone:
    """A judge with no opinion, so that search follows the hints, which only a judged one gets."""

    engine_threads = 1

    def submit(self, arrays: dict[str, Any]) -> Promise:
        moves, states = len(arrays["rules"]), len(arrays["lengths"])
        return lambda: Judgement(np.zeros(moves, np.float32), np.full(states, 0.5, np.float32))


Group = list[Subject]
Policy = Agent | HintsAlone | None


def subjects() -> dict[str, Group]:
    """By the column that they count towards."""
    groups: dict[str, Group] = {}
    for path in (path for folder in WRITTEN for path in sorted(folder.glob("*.p"))):
        theory = Theory.load(path)
        stated = read_statements(path.with_suffix(".txt"), theory)
        groups[path.stem] = [Subject(theory, [each.text for each in stated])]
    with tempfile.TemporaryDirectory() as folder:
        for kind, count in GENERATED.items():
            groups[f"generated {kind}s"] = own = list[Subject]()
            for name, text in generate(count, _UNSEEN_SEED, [kind]):
                (path := Path(folder, f"{name}.p")).write_text(text)
                theory = Theory.load(path)
                own.append(Subject(theory, [] if kind == "program" else _theorems(theory)))
    return groups


def written_and_made(groups: dict[str, Group]) -> tuple[Group, Group]:
    """The written theories, and the generated ones."""
    written = [it for name in groups if not name.startswith("generated") for it in groups[name]]
    made = [it for name in groups if name.startswith("generated") for it in groups[name]]
    return written, made


def _theorems(theory: Theory) -> list[str]:
    """From the grammar's priors, so that no agent has a say in them."""
    analyser, samples = Analyser(theory, Tuning()), sample(theory, None, _SAMPLES, seed=0)
    found = sorted({*samples, *analyser.pairs(samples)})
    random.Random(0).shuffle(found)
    verdicts = zip(found, analyser.triage(found), strict=True)
    likely = [text for text, verdict in verdicts if verdict == "open"][:_TRIED]
    glances = searched([Subject(theory, likely)], HintsAlone(), settings_of(0, expansions=_EASY))
    hard = [each.statement for each in glances if not each.found][: 4 * _STATEMENTS]
    true = Saturation(theory, hard, "lemma").advance(_WORK) if hard else []
    return [each.proof.statement for each in true][:_STATEMENTS]


def searched(group: Group, policy: Policy, settings: SearchSettings) -> list[SearchResult]:
    """With an agent or none, it is the search of `prove --no-library`."""
    if isinstance(policy, HintsAlone):
        settings = dataclasses.replace(settings, hint_share=Tuning.hint_share)
    results = []
    for theory, statements in group:
        judge = (
            policy.judge(theory, None) if isinstance(policy, Agent) else cast(StateJudge, policy)
        )
        results += search_unscored(theory, statements, settings, judge)
    return results


def proved(results: Iterable[SearchResult]) -> int:
    return sum(each.found is not None for each in results)


def open_share(group: Group, agent: Agent | None, seed: int) -> float:
    """Of a batch of samples, those that repeat no other, pass the tester and are not trivial."""
    shares = []
    for theory, _ in group:
        samples = sample_batch(theory, agent, seed)
        verdicts = Analyser(theory, Tuning()).triage(list(dict.fromkeys(samples)))
        shares.append(verdicts.count("open") / len(samples))
    return statistics.fmean(shares)


def settings_of(seed: int, **changes: Any) -> SearchSettings:
    usual = SearchSettings(expansions=_EXPANSIONS, seed=seed).without_harvest()
    return dataclasses.replace(usual, **changes)


def search_table(
    groups: dict[str, Group], agents: dict[str, Agent], seeds: range, has_baselines: bool
) -> Iterator[list[object]]:
    """Equal time is what the last agent takes for a statement that it does not prove."""
    limits: dict[str, float] = {}

    def row(policy: Policy, is_timed: bool = False) -> Iterator[int]:
        for name, group in groups.items():
            changes = {"expansions": MAX_NODES, "timeout": limits[name]} if is_timed else {}
            runs = [searched(group, policy, settings_of(seed, **changes)) for seed in seeds]
            if isinstance(policy, Agent):
                failures = [
                    it.seconds for run in runs for it in run if it.stop == "out_of_expansions"
                ]
                limits[name] = statistics.fmean(failures or [it.seconds for it in runs[0]])
            yield statistics.median_low(map(proved, runs))

    yield ["Of", *(sum(len(each.statements) for each in group) for group in groups.values())]
    yield from ([name, *row(agent)] for name, agent in agents.items())
    for name, policy in [("No network", None), ("Hints alone", HintsAlone())] * has_baselines:
        yield [name, *row(policy)]
        yield [f"{name}, in equal time", *row(policy, is_timed=True)]
    yield ["That time, in ms", *(round(1000 * limit) for limit in limits.values())]


def sample_table(
    groups: dict[str, Group], agents: dict[str, Agent], seeds: range
) -> Iterator[list[object]]:
    for name, agent in [*agents.items(), ("No network", None)]:
        shares = ([open_share(group, agent, seed) for seed in seeds] for group in groups.values())
        yield [name, *(f"{statistics.median(each):.0%}" for each in shares)]


def draw_curve(groups: dict[str, Group], run: Path, path: Path) -> Iterator[list[object]]:
    hours = [0, *(row["elapsed"] / 3600 for row in metrics_of(run))]
    numbers = [0, *((len(hours) - 1) >> shift for shift in reversed(range(_CURVE_POINTS)))]
    written, made = written_and_made(groups)
    scores = []
    for number in numbers:
        agent = Agent.load(run / f"{number}.pt")
        scores.append([proved(searched(group, agent, settings_of(0))) for group in (written, made)])
        yield [number, f"{hours[number]:.2f}", *scores[-1]]
    figure = Figure(figsize=(8, 3), layout="constrained")
    titles = ("Written theories", "Generated theories")
    panels = zip(
        figure.subplots(1, 2), titles, (written, made), zip(*scores, strict=True), strict=True
    )
    for axes, title, group, counts in panels:
        axes.plot([hours[number] for number in numbers], counts, marker="o", label="the agent")
        unaided = proved(searched(group, HintsAlone(), settings_of(0)))
        axes.axhline(unaided, color="grey", ls="--", label="hints alone")
        total = sum(len(each.statements) for each in group)
        axes.set(title=title, xlabel="hours of training", ylabel=f"proved, of {total}")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("agents", nargs="*", default=["pretrained"], metavar="AGENT")
    parser.add_argument("--seeds", type=whole_number(1, 100), default=3)
    parser.add_argument("--curve", type=Path, metavar="FILE.png", help="of the first run given")
    parser.add_argument("--agents-only", action="store_true", help="search with no baseline")
    options = parser.parse_args()
    use_threads(1)
    groups, seeds = subjects(), range(options.seeds)
    # A program's expansions take long, and aided.py measures search there.
    small = {name: group for name, group in groups.items() if name != "generated programs"}
    if options.curve:
        head = ["Iterations", "Hours", "Proved: written", "generated"]
        return print_table(head, draw_curve(small, Path(options.agents[0]), options.curve))
    agents = {name: Agent.load(name) for name in options.agents}
    head = [f"Proved in {_EXPANSIONS} expansions", *small]
    print_table(head, search_table(small, agents, seeds, not options.agents_only))
    print_table(["Open samples", *groups], sample_table(groups, agents, seeds))


if __name__ == "__main__":
    main()
