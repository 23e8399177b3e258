"""The report's tables: goals, theorems, lemmas and statement sets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lemmata.library.ranking import best_first
from lemmata.logic.lemmas import Lemma, cited
from lemmata.logic.scripts import script_text
from lemmata.prover.goals import GoalState
from lemmata.prover.outcomes import FIXED
from lemmata.report.runs import StoredRun
from lemmata.run.storage.history import StoredOutcome

# Of all runs together. A page with more is slow to open, and nobody reads more.
MAX_THEOREMS, MAX_REFUTED = 5000, 500
# Of each run.
MAX_LEMMAS = 200


class Listing(NamedTuple):
    rows: list[dict[str, Any]]
    theorems_left_out: int
    refuted_left_out: int


def list_outcomes(runs: Sequence[StoredRun]) -> Listing:
    """The most used and most general theorems, and the smallest refuted conjectures."""
    chosen: list[tuple[int, int, StoredRun, StoredOutcome, str]] = []
    theorems_left_out = refuted_left_out = 0
    for run in runs:
        proved = {each.problem: each for each in reversed(run.outcomes) if each.proof}
        refuted = [each for each in run.outcomes if each.counterexample]
        texts = [each.problem for each in refuted]
        parts = dict(zip(texts, run.theory.statements(texts), strict=True))
        features = filter(None, (each.proof_features for each in proved.values()))
        counts = Counter(rule for each in features for rule in each.rules)
        uses = dict(best_first(run.theory, run.lemmas, proved, counts))
        best = [proved[text] for text in uses if text in proved][: MAX_THEOREMS // len(runs)]
        smallest = sorted(refuted, key=lambda each: parts[each.problem].size)
        smallest = smallest[: MAX_REFUTED // len(runs)]
        written = run.notations([each.problem for each in best + smallest])
        chosen += [
            (place, uses.get(each.problem, 0), run, each, notation)
            for place, (each, notation) in enumerate(zip(best + smallest, written, strict=True))
        ]
        theorems_left_out += len(proved) - len(best)
        refuted_left_out += len(refuted) - len(smallest)
    chosen.sort(key=lambda row: row[0])
    rows = [
        {
            "run": run.name,
            "name": each.name,
            "notation": notation,
            "statement": each.problem,
            "status": each.status,
            "steps": each.proof_features.length if each.proof_features else 0,
            "uses": used,
            "iteration": each.iteration,
            "source": each.source,
            "difficulty": each.difficulty,
            "evidence": each.counterexample or script_text(each.proof or []),
        }
        for _, used, run, each, notation in chosen
    ]
    return Listing(rows, theorems_left_out, refuted_left_out)


class Line(NamedTuple):
    label: str
    statement: str
    notation: str
    # A proof or a counterexample, if it has one.
    evidence: str


class GoalRow(NamedTuple):
    goal: GoalState
    own: Line
    # The lemmas that its proof rests on, or what stands in the way of one.
    below: list[Line]


def goal_rows(run: StoredRun) -> list[GoalRow]:
    def line(label: str, statement: str, evidence: str = "") -> Line:
        return Line(label, statement, run.notations([statement])[0], evidence)

    def row(goal: GoalState) -> GoalRow:
        lemmas = cited(run.lemmas, goal.proof.rules if goal.proof else [])
        below = [line(each.name, each.statement, script_text(each.script)) for each in lemmas]
        below += [line("needs" if t in goal.wanted else "stuck at", t) for t in goal.obstacles()]
        evidence = script_text(goal.proof.script) if goal.proof else goal.counterexample or ""
        return GoalRow(goal, line(goal.name, goal.statement, evidence), below)

    return [row(goal) for goal in run.goals]


class GraphRow(NamedTuple):
    lemma: Lemma
    notation: str
    proof: str
    # The rows of the lemmas that its proof cites.
    uses: list[int]


def library_graph(run: StoredRun) -> list[GraphRow]:
    """In order of discovery. Of too many, the lemmas on offer stay, and then the earliest."""
    kept = {each.name for each in sorted(run.lemmas, key=lambda e: not e.is_offered)[:MAX_LEMMAS]}
    lemmas = [lemma for lemma in run.lemmas if lemma.name in kept]
    row = {lemma.name: number for number, lemma in enumerate(lemmas)}
    return [
        GraphRow(lemma, text, script_text(lemma.script), [row[r] for r in lemma.rules if r in row])
        for lemma, text in zip(lemmas, run.notations([e.statement for e in lemmas]), strict=True)
    ]


class Progress(NamedTuple):
    # The iteration whose training first gave an agent that proved it: -1 before any, or None.
    first: int | None
    is_proved_now: bool


class SetRow(NamedTuple):
    name: str
    statement: str
    notation: str
    # For each run; None if that run did not try it.
    progress: list[Progress | None]


def statement_sets(runs: Sequence[StoredRun]) -> dict[str, list[SetRow]]:
    sets: dict[str, dict[tuple[str, str], SetRow]] = {}
    for number, run in enumerate(runs):
        for title, name, text, progress in _progress(run):
            blank = SetRow(name, text, run.notations([text])[0], [None] * len(runs))
            sets.setdefault(title, {}).setdefault((name, text), blank).progress[number] = progress
    return {title: list(rows.values()) for title, rows in sets.items()}


def _progress(run: StoredRun) -> Iterator[tuple[str, str, str, Progress]]:
    for title, statements in run.inputs.statement_sets.items():
        scored = [each for each in run.evaluations() if title in each.scores]
        for name, text in statements if scored else []:
            proving = [each.iterations for each in scored if name in each.scores[title]["names"]]
            first = proving[0] - 1 if proving else None
            yield title, name, text, Progress(first, scored[-1].iterations in proving)
    tries: dict[tuple[str, str], list[StoredOutcome]] = {}
    for outcome in run.outcomes:
        if outcome.source == FIXED:
            tries.setdefault((outcome.name, outcome.problem), []).append(outcome)
    for (name, text), outcomes in tries.items():
        first = next((each.iteration for each in outcomes if each.proof), None)
        yield "fixed statements", name, text, Progress(first, outcomes[-1].proof is not None)
