"""Scoring the newest agent on the statement sets. Nothing else reads them."""

from lemmata.loop.state import State
from lemmata.prover.evaluation import Score, score


def evaluate(state: State, deadline: float) -> dict[str, Score]:
    config, scores = state.config, {}
    if not (config.evaluation.enabled and config.learns()):
        return {}
    settings = config.search_settings(config.seed).without_harvest()
    for name, statements in state.inputs.statement_sets.items():
        texts = [statement.text for statement in statements]
        results = state.searcher.search(f"evaluating on {name}", [(texts, settings)], deadline)
        scores[name] = score(statements, results, state.learner.agent.count_trained_on(texts))
    return scores
