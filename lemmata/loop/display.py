"""What a person sees of a run: progress on standard error, results on standard output."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from tqdm import tqdm

from lemmata.loop.evaluation import Score
from lemmata.prover.results import Proof

_BEST_THEOREMS = 5


def bar(description: str, total: int) -> "tqdm[NoReturn]":
    """A bar that shows only on a terminal, and only while its phase lasts."""
    return tqdm(desc=description, total=total, disable=None, leave=False, file=sys.stderr)


def say(text: str) -> None:
    tqdm.write(text, file=sys.stderr)


def scores_text(scores: Mapping[str, Score]) -> str:
    return ", ".join(f"{name} {_score_text(score)}" for name, score in scores.items())


def iteration_line(metrics: Mapping[str, Any]) -> str:
    counts, steps = metrics["counts"], metrics["proof_length"]["mean"]
    parts = [f"proved {counts['proved']}/{metrics['conjectures']} conjectures"]
    parts[0] += "" if steps is None else f" in {steps:.1f} steps"
    parts += [f"{counts[status]} {status}s" for status in ("timeout", "error") if counts[status]]
    parts.append(f"{metrics['hindsight']} more in hindsight")
    if metrics["evaluation"]:
        parts.append(scores_text(metrics["evaluation"]))
    return f"iteration {metrics['iteration']}: {'; '.join(parts)} ({metrics['elapsed']:.0f} s)"


def best_theorems(proofs: Iterable[Proof]) -> list[Proof]:
    """Those that take the most reasoning for the length of their statement."""

    def merit(proof: Proof) -> float:
        steps = sum(not action.startswith("intro ") for action in proof.actions)
        return steps / (len(proof.statement.split()) + 10)

    return sorted(proofs, key=merit, reverse=True)[:_BEST_THEOREMS]


def summary(
    theorems: int,
    best: Sequence[Proof],
    before: Mapping[str, Score],
    after: Mapping[str, Score],
    nodes: int,
    run_dir: Path,
) -> str:
    lines = [
        f"Proved {theorems} theorems." + (" The best, by steps for their size:" if best else "")
    ]
    lines += [f"  {len(proof.actions):3} steps  {proof.statement}" for proof in best]
    if before:
        lines += ["", f"Statement sets at {nodes} expansions, before and after:"]
        width = max(map(len, before))
        lines += [
            f"  {name:{width}}  {_score_text(before[name])} -> {_score_text(after[name])}"
            for name in before
        ]
    return "\n".join([*lines, "", f"The run's files are in {run_dir}"])


def _score_text(score: Score) -> str:
    unfinished = f" ({score['unfinished']} unfinished)" if score["unfinished"] else ""
    return f"{score['proved']}/{score['total']}{unfinished}"
