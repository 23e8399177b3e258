"""What an iteration's outcomes change besides the weights: the library and the memory."""

import dataclasses
from collections.abc import Sequence

from lemmata.library.admission import Library
from lemmata.library.ranking import best_theorems
from lemmata.logic.lemmas import offers
from lemmata.loop.consistency import require_consistency
from lemmata.loop.learner import Learner
from lemmata.prover.analysis import Analyser
from lemmata.prover.outcomes import FIXED, HINDSIGHT, Outcome
from lemmata.prover.results import SearchResult
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display
from lemmata.run.storage.snapshots import Memory


def take_stock(
    config: Config,
    learner: Learner,
    memory: Memory,
    results: Sequence[SearchResult],
    outcomes: Sequence[Outcome],
) -> list[Outcome]:
    """Gives the outcomes that are new theorems."""
    agent, agenda = learner.agent, memory.agenda
    fixed = [each for each in outcomes if each.source == FIXED]
    memory.verdicts = {each.name: (each.status, each.expansions) for each in fixed}
    new = [each for each in outcomes if each.proof and each.proof.statement not in memory.settled]
    proofs = [each.proof for each in new if each.proof]
    memory.theorems += len(proofs)
    memory.settled.update(proof.statement for proof in proofs)
    memory.settled.update(each.problem for each in outcomes if each.status == "refuted")
    best = best_theorems(agent.theory, [*memory.best, *proofs], display.SHOWN)
    memory.best = [dataclasses.replace(proof, lessons=[]) for proof in best]
    if not config.learns():
        return new

    agent.trained_on.update(agent.theory.canonical(each.problem) for each in fixed)
    require_consistency(learner.rules, proofs, config.threads())
    for each in outcomes:
        if each.status in ("unknown", "timeout", "error") and each.source not in (FIXED, HINDSIGHT):
            agenda.note_failure(each.problem, memory.iteration, len(agent.lemmas))
    agenda.suggest(statement for result in results for statement in result.subgoals)
    if config.library.enabled:
        library = Library(agent.theory, agent.lemmas, config.library, config.agent.search)
        agenda.suggest(library.update(memory.iteration, proofs).values())
    agenda.tidy(memory.settled, agent.theory.statement)
    analyser = Analyser(
        agent.theory.with_lemmas(offers(agent.lemmas)), config.agent.search, config.threads()
    )
    agenda.restate(analyser.generalisations)
    agenda.tidy(memory.settled, agent.theory.statement)
    return new
