"""A run's results as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from lemmata.logic.lemmas import Lemma, cited
from lemmata.logic.theory import NamedStatement
from lemmata.prover.evaluation import Score
from lemmata.prover.goals import GoalState

# How many theorems, and how many lemmas.
SHOWN = 5


def scores_text(scores: Mapping[str, Score]) -> str:
    return ", ".join(f"{name} {_score_text(score)}" for name, score in scores.items())


def iteration_line(metrics: Mapping[str, Any]) -> str:
    counts, steps = metrics["counts"], metrics["proof_length"]["mean"]
    parts = [f"proved {counts['proved']}/{metrics['conjectures']} conjectures"]
    parts[0] += "" if steps is None else f" in {steps:.1f} steps"
    parts += [f"{counts[status]} {status}s" for status in ("timeout", "error") if counts[status]]
    parts.append(f"{metrics['hindsight']} more in hindsight")
    if metrics["library"]:
        parts.append(f"{metrics['library']['offered']} lemmas")
    if goals := metrics.get("goals"):
        refuted = f" and {goals['refuted']} refuted" if goals["refuted"] else ""
        parts.append(f"{goals['proved']}/{goals['total']} goals proved{refuted}")
    if metrics["evaluation"]:
        parts.append(scores_text(metrics["evaluation"]))
    where = f", {metrics['theory']}" if "theory" in metrics else ""
    return (
        f"iteration {metrics['iteration']}{where}: {'; '.join(parts)} ({metrics['elapsed']:.0f} s)"
    )


def theorems_found(count: int, best: Sequence[tuple[str, int]]) -> str:
    """`best` are statements, each with how many proofs cite it."""
    lines = [f"Proved {count} theorems." + (" The best, by use and generality:" if best else "")]
    lines += [f"  {uses:4} uses  {statement}" for statement, uses in best]
    return "\n".join(lines)


def goal_table(goals: Sequence[GoalState], lemmas: Sequence[Lemma], assumed: Sequence[str]) -> str:
    proved = sum(goal.status == "proved" for goal in goals)
    lines = [f"Proved {proved} of {len(goals)} goals; goals.p has their proofs."]
    if assumed:
        lines.append(f"Assumed, since termination is not shown: {', '.join(assumed)}")
    for goal in goals:
        when = "" if goal.iteration is None else f" in iteration {goal.iteration}"
        lines.append(f"  {goal.name}: {goal.status}{when}")
        used = cited(lemmas, goal.proof.rules if goal.proof else [])
        lines += [f"      by {each.statement}" for each in used]
        lines += [f"      {line}" for line in (goal.counterexample or "").splitlines()]
        lines += [f"      stuck at {text}" for text in goal.obstacles()]
    return "\n".join(lines)


def library(lemmas: Sequence[Lemma]) -> str:
    offered = sorted((each for each in lemmas if each.is_offered), key=lambda each: -each.credit)
    lines = [f"The library offers {len(offered)} lemmas. Those that save the most steps:"]
    lines += [f"  {each.name:>9}  {each.statement}" for each in offered[:SHOWN]]
    return "\n".join(lines)


def before_and_after(before: Mapping[str, Score], after: Mapping[str, Score], nodes: int) -> str:
    lines, width = (
        [f"Statement sets at {nodes} expansions, before and after:"],
        max(map(len, before)),
    )
    lines += [
        f"  {name:{width}}  {_score_text(before[name])} -> {_score_text(after[name])}"
        for name in before
        if name in after
    ]
    return "\n".join(lines)


def fixed_table(
    statements: Sequence[NamedStatement], verdicts: Mapping[str, tuple[str, int]], trained_on: int
) -> str:
    rows = [(name, *verdicts.get(name, ("not run", 0))) for name, _ in statements]
    width = max(len("statement"), *(len(name) for name, _ in statements))
    lines = [f"{'statement':{width}}  {'status':8}  expansions"]
    lines += [f"{name:{width}}  {status:8}  {count:10}" for name, status, count in rows]
    proved = sum(status == "proved" for _, status, _ in rows)
    lines.append(f"{'total':{width}}  {proved}/{len(rows)} proved{_training_note(trained_on)}")
    return "\n".join(lines)


def _training_note(count: int) -> str:
    return f" (the agent was trained on {count} of them)" if count else ""


def _score_text(score: Score) -> str:
    unfinished = f" ({score['unfinished']} unfinished)" if score["unfinished"] else ""
    return f"{score['proved']}/{score['total']}{unfinished}{_training_note(score['trained_on'])}"
