"""Choosing what an iteration trains on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lemmata._peano import Encoded, EngineError
from lemmata.agent.training import Example
from lemmata.logic.theory import Theory
from lemmata.loop import display
from lemmata.loop.config import Config
from lemmata.loop.outcomes import Outcome
from lemmata.prover.results import Lesson, SearchResult

# The engine cannot be interrupted within a call, and each call starts from a small arena.
_CHUNK = 500
T = TypeVar("T")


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
    for lessons in _chunks(_lessons(config, results, outcomes)):
        states = _encode(theory, lessons, settings)
        for lesson, state in zip(lessons, states, strict=True):
            if state is None:
                continue
            examples.encoded.append(Example(state, lesson.value))
            examples.readable.append(
                {"type": "value", "str": f"{lesson.state} ; {lesson.value:.3f}"}
            )
            if state.target is not None:
                examples.readable.append(
                    {"type": "policy", "str": f"{lesson.state} ; {lesson.action}"}
                )

    taught = [] if config.freeze_conjecturer else [o for o in outcomes if o.status != "error"]
    for chunk in _chunks(taught):
        labelled = [(labels.index(outcome.difficulty), outcome.problem) for outcome in chunk]
        conjectures = theory.calculus.encode_conjectures(labelled, config.max_conjecture_tokens)
        for outcome, conjecture in zip(chunk, conjectures, strict=True):
            if conjecture is not None:
                examples.encoded.append(Example(conjecture))
                examples.readable.append(f"Conj:({outcome.difficulty}) {outcome.problem}")
    return examples


def _encode(theory: Theory, lessons: Sequence[Lesson], settings: str) -> list[Encoded | None]:
    """A worker may have sent a state that cannot be read. That one is left out."""
    try:
        steps = [(lesson.state, lesson.action) for lesson in lessons]
        return theory.calculus.encode_lessons(steps, settings)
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


def _chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))
