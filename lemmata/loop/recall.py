"""Records that a resumed run takes from its directory instead of making them again."""

from pathlib import Path

import msgspec

from lemmata.logic.files import write_atomically
from lemmata.logic.lemmas import cited_statements
from lemmata.loop.records import Conjecture, Posed, Refuted
from lemmata.loop.state import State
from lemmata.posing.sources import FILLER
from lemmata.prover.outcomes import Outcome
from lemmata.prover.results import Proof
from lemmata.run.storage.history import StoredOutcome, read_iteration


class _Kept(msgspec.Struct):
    posed: Posed
    plugins: bytes


class _KeptInVersion1(msgspec.Struct):
    problems: list[Conjecture]
    refuted: dict[str, str]
    samples: dict[str, int]


def keep_posed(state: State, path: Path, posed: Posed) -> None:
    """Under a deadline, or from a source with no state, the same might not come again."""
    write_atomically(path, msgspec.json.encode(_Kept(posed, state.plugins.save())))


def recall_posed(state: State, path: Path, number: int) -> Posed | None:
    """The plug-ins are put back as posing left them."""
    try:
        content = msgspec.json.decode(path.read_bytes(), type=dict[str, object])
        if "problems" in content:
            old = msgspec.convert(content, _KeptInVersion1)
            refuted = [Refuted(text, FILLER, evidence) for text, evidence in old.refuted.items()]
            return Posed(number, old.problems, refuted, old.samples, {}, {})
        kept = msgspec.convert(content, _Kept)
    except (FileNotFoundError, ValueError):
        return None
    state.plugins.restore(kept.plugins)
    return kept.posed


def recall_outcomes(state: State, run: Path, number: int) -> list[Outcome]:
    """As callbacks get them, but without their suggestions, which the sources have had."""
    rows, lemmas = read_iteration(run, number), state.learner.agent.lemmas
    numbered = [(place, each.name, each.statement) for place, each in enumerate(lemmas)]
    cited = cited_statements(state.theory.with_lemmas(numbered))
    outcomes = []
    for row, statement in zip(rows, state.theory.statements(r.problem for r in rows), strict=True):
        found = _proof(row, statement.text)
        head = (number, row.name, row.problem, statement, row.source, row.status, row.difficulty)
        used = cited(found.rules if found else [])
        outcomes.append(Outcome(*head, row.expansions, found, row.counterexample, used))
    return outcomes


def _proof(row: StoredOutcome, statement: str) -> Proof | None:
    if row.proof is None or row.proof_features is None:
        return None
    depth, rules = row.proof_features.depth, row.proof_features.rules
    return Proof(statement, row.proof, row.actions or [], depth, rules, row.logprob or 0.0)
