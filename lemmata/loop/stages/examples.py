"""Choosing what an iteration trains on."""

from collections.abc import Iterator, Sequence
from typing import Any

from lemmata._peano import Encoded, EngineError
from lemmata.agent.examples import Example
from lemmata.logic.theory import Theory
from lemmata.loop.records import Scored, Selected
from lemmata.loop.state import State
from lemmata.posing.sampling import token_limit
from lemmata.prover.analysis import in_chunks
from lemmata.prover.difficulty import Buckets
from lemmata.prover.needs import needs
from lemmata.prover.outcomes import HINDSIGHT, Outcome
from lemmata.prover.results import Lesson, SearchResult
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display

# An example, and the same as a person reads it.
Taught = tuple[Example, list[Any]]


def select_examples(state: State, scored: Scored, _deadline: float) -> Selected:
    config, rules = state.config, scored.rules
    taught = teach(rules, config, scored.results, scored.outcomes) if config.learns() else []
    if config.learns() and "prompted" in state.plugins.sources and not config.freeze_conjecturer:
        taught += _needed_lemmas(state.theory, rules, config, scored.outcomes)
    readable = [row for _, rows in taught for row in rows]
    examples = [each._replace(subject=state.memory.subject) for each, _ in taught]
    return Selected(**vars(scored), examples=examples, readable=readable)


def teach(
    theory: Theory, config: Config, results: Sequence[SearchResult], outcomes: Sequence[Outcome]
) -> list[Taught]:
    states = _states(theory, config, _lessons(config, results, outcomes))
    return [*states, *([] if config.freeze_conjecturer else _conjectures(theory, config, outcomes))]


def _states(theory: Theory, config: Config, lessons: Sequence[Lesson]) -> Iterator[Taught]:
    settings = config.agent.search.to_json()
    states = in_chunks(lambda chunk: _encode(theory, chunk, settings), lessons, config.threads())
    for lesson, state in zip(lessons, states, strict=True):
        if state is not None:
            rows = [{"type": "value", "str": f"{lesson.state} ; {lesson.value:.3f}"}]
            if state.target is not None:
                rows.append({"type": "policy", "str": f"{lesson.state} ; {lesson.action}"})
            yield Example(state, lesson.value), rows


def _conjectures(theory: Theory, config: Config, outcomes: Sequence[Outcome]) -> Iterator[Taught]:
    labels = Buckets.parse(config.difficulty_buckets).labels()
    taught = [each for each in outcomes if each.status != "error"]
    labelled = [(labels.index(each.difficulty), each.problem) for each in taught]
    limit = token_limit(theory, config.max_conjecture_tokens)
    encoded = in_chunks(lambda chunk: theory.engine.encode_conjectures(chunk, limit), labelled)
    for outcome, conjecture in zip(taught, encoded, strict=True):
        if conjecture is not None:
            yield Example(conjecture), [f"Conj:({outcome.difficulty}) {outcome.problem}"]


def _needed_lemmas(
    theory: Theory, rules: Theory, config: Config, outcomes: Sequence[Outcome]
) -> Iterator[Taught]:
    """The prompted conjecturer's reward is use: it learns only lemmas that a proof needed."""
    proofs = [each.found for each in outcomes if each.found]
    pairs = list(needs(theory, rules, proofs, config.search_settings(config.seed)))
    encoded = theory.engine.encode_lemmas(pairs, token_limit(theory, config.max_conjecture_tokens))
    for (stuck, lemma), sequence in zip(pairs, encoded, strict=True):
        if sequence is not None:
            yield Example(sequence), [f"Stuck: {stuck} ; Lemma: {lemma}"]


def _encode(theory: Theory, lessons: Sequence[Lesson], settings: str) -> list[Encoded | None]:
    """A worker may have sent a state that cannot be read. That one is left out."""
    try:
        steps = [(lesson.state, lesson.action) for lesson in lessons]
        return theory.engine.encode_lessons(steps, settings)
    except EngineError as error:
        if len(lessons) > 1:
            return [state for lesson in lessons for state in _encode(theory, [lesson], settings)]
        display.warn(f"leaving out a training example: {error}")
        return [None]


def _lessons(
    config: Config, results: Sequence[SearchResult], outcomes: Sequence[Outcome]
) -> list[Lesson]:
    """One lesson a state: of several, one with a move before one without, then the most valued."""
    imitated = (o for o in outcomes if config.imitate_forward_hindsight or not _is_forward(o))
    lessons = [lesson for o in imitated if o.found for lesson in o.found.lessons]
    for result in results:
        # What a failed search solved on its way is hindsight too.
        keeps_moves = config.train_policy_on_hindsight_examples or result.found is not None
        lessons += [lesson for lesson in result.lessons if keeps_moves or lesson.action is None]
    best: dict[str, Lesson] = {}
    for lesson in lessons:
        known = best.setdefault(lesson.state, lesson)
        if (lesson.action is not None, lesson.value) > (known.action is not None, known.value):
            best[lesson.state] = lesson
    return list(best.values())


def _is_forward(outcome: Outcome) -> bool:
    """Hindsight that shows facts. Imitating it teaches a policy to show more, with no aim."""
    actions = outcome.found.actions if outcome.found and outcome.source == HINDSIGHT else []
    return any(action.startswith("show ") for action in actions)
