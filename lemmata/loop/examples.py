"""Choosing what an iteration trains on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lemmata._peano import Encoded, EngineError
from lemmata.agent.training import Example
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import in_chunks
from lemmata.prover.outcomes import Outcome
from lemmata.prover.results import Lesson, SearchResult
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display


@dataclass
class Examples:
    encoded: list[Example] = field(default_factory=list)
    # The same examples as they are written to the run directory.
    readable: list[Any] = field(default_factory=list)


def select_examples(
    theory: Theory,
    config: Config,
    labels: Sequence[str],
    results: Sequence[SearchResult],
    outcomes: Sequence[Outcome],
) -> Examples:
    examples = Examples()
    settings = config.search_settings(seed=0).to_json()
    lessons = _lessons(config, results, outcomes)
    states = in_chunks(lambda chunk: _encode(theory, chunk, settings), lessons, config.threads())
    for lesson, state in zip(lessons, states, strict=True):
        if state is None:
            continue
        examples.encoded.append(Example(state, lesson.value))
        examples.readable.append({"type": "value", "str": f"{lesson.state} ; {lesson.value:.3f}"})
        if state.target is not None:
            examples.readable.append({"type": "policy", "str": f"{lesson.state} ; {lesson.action}"})

    taught = [] if config.freeze_conjecturer else [o for o in outcomes if o.status != "error"]
    labelled = [(labels.index(outcome.difficulty), outcome.problem) for outcome in taught]
    limit = config.max_conjecture_tokens
    conjectures = in_chunks(lambda chunk: theory.engine.encode_conjectures(chunk, limit), labelled)
    for outcome, conjecture in zip(taught, conjectures, strict=True):
        if conjecture is not None:
            examples.encoded.append(Example(conjecture))
            examples.readable.append(f"Conj:({outcome.difficulty}) {outcome.problem}")
    return examples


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
    lessons = [lesson for o in outcomes if o.proof for lesson in o.proof.lessons]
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
