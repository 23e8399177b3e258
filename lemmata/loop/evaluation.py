"""Scoring the newest agent on the statement sets. Nothing else reads them."""

from lemmata.loop.state import State
from lemmata.prover.evaluation import Score, score


def evaluate(state: State, deadline: float) -> dict[str, Score]:
    config, scores = state.config, {}
    if not (config.evaluation.enabled and config.learns()):
        return {}
    settings = config.search_settings(config.seed).without_harvest()
    sets = state.inputs.statement_sets
    texts = {name: [statement.text for statement in sets[name]] for name in sets}
    sent = {name: state.searcher.begin([(texts[name], settings)], deadline) for name in sets}
    for name, delivery in sent.items():
        results = state.searcher.await_results(f"evaluating on {name}", delivery)
        scores[name] = score(sets[name], results, state.learner.agent.count_trained_on(texts[name]))
    return scores
