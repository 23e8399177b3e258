"""The runs behind docs/learning.md, and running those that are not there yet."""

import fnmatch
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from measuring import Cost, run_measured

THEORIES = ("propositional-logic", "nat-mul", "groups", "groups-general", "lists")
SEEDS = (0, 1, 2)
ABLATED_THEORIES = ("propositional-logic", "nat-mul")
# With ten minutes most variants prove everything, and nothing could be told apart.
ABLATION_ITERATIONS = 5
ABLATIONS = {
    "nothing": [],
    "hindsight": ["train_policy_on_hindsight_examples=false"],
    "training the conjecturer": ["freeze_conjecturer=true"],
    "the library": ["library.enabled=false"],
    "refutation": ["refutation.enabled=false"],
    "the further sources": [f"sources.{each}=false" for each in ("subgoals", "pairs", "retries")],
    "hints": ["agent.search.hint_share=0"],
}
_ADDITIONS = ("the library", "refutation", "the further sources", "hints")
HELD_OUT = Path(__file__).parent / "held_out" / "boolean-algebra.p"


def ablation_name(theory: str, without: str) -> str:
    return f"{theory}-without-{without.split()[-1]}"


def experiments() -> dict[str, list[str]]:
    """Each run's overrides by its name."""
    runs = {"nat-mul-longer": ["theory=nat-mul", "time_budget=1800"]}
    for seed in SEEDS:
        for theory in THEORIES:
            runs[f"{theory}-{seed}"] = [f"theory={theory}", "time_budget=600", f"seed={seed}"]
    own = [f"theory.path={HELD_OUT}", f"theory.statement_sets=[{HELD_OUT.with_suffix('.txt')}]"]
    runs["held-out"] = [*own, "time_budget=600"]
    for theory in ABLATED_THEORIES:
        short = [
            f"theory={theory}",
            f"iterations={ABLATION_ITERATIONS}",
            "evaluation.enabled=false",
        ]
        runs |= {ablation_name(theory, part): short + off for part, off in ABLATIONS.items()}
        additions = [key for part in _ADDITIONS for key in ABLATIONS[part]]
        runs[ablation_name(theory, "paper")] = short + additions
    # With big steps nat-mul and lists are solved at once, and say nothing about learning.
    shared = ["agent.search.big_steps=false", "agent.policy.network=transformer"]
    return {name: [*overrides, *shared] for name, overrides in runs.items()}


def is_done(run: Path) -> bool:
    return (run / "cost.json").exists()


def run_missing(folder: Path, pattern: str, jobs: int) -> None:
    overrides = experiments()

    def run(name: str) -> None:
        shutil.rmtree(folder / name, ignore_errors=True)
        sharing = ["workers=1", "agent.policy.train_threads=1"] if jobs > 1 else []
        place = [f"hydra.run.dir={folder / name}", "outcomes.cumulative=false", "job.report=false"]
        cost = run_measured("bootstrap", *overrides[name], *sharing, *place)
        (folder / name / "cost.json").write_text(json.dumps(cost))

    names = [name for name in fnmatch.filter(overrides, pattern) if not is_done(folder / name)]
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, names))


def cost_of(run: Path) -> Cost:
    return Cost(*json.loads((run / "cost.json").read_text()))


def metrics_of(run: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
