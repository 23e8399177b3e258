"""A run with several theories visits them in turn. They share the network and what it replays."""

import msgspec

from lemmata.logic.carrying import still_proved
from lemmata.logic.lemmas import Lemma, numbered
from lemmata.logic.theory import Theory
from lemmata.loop.state import State
from lemmata.prover.results import Proof
from lemmata.run.config.schema import Config
from lemmata.run.inputs import Inputs


class Shelf(msgspec.Struct):
    """What is kept of a theory between its visits."""

    lemmas: list[Lemma] = []
    settled: list[str] = []
    best: list[Proof] = []
    uses: dict[str, int] = {}
    # The states of our own sources. A user's plug-ins go along from theory to theory.
    sources: bytes = b""


def subject_of(config: Config, inputs: Inputs, iteration: int) -> int:
    """The place of its theory among the run's."""
    return iteration // config.iterations_per_theory % max(len(inputs.theories), 1)


def is_at_hand(state: State, iteration: int) -> bool:
    """Whether the theory of that iteration is the one that is being visited."""
    return subject_of(state.config, state.inputs, iteration) == state.memory.subject


def move_on(state: State, shelves: dict[str, bytes]) -> None:
    """Shelves the theory at hand, and takes up that of the next iteration."""
    memory, learner = state.memory, state.learner
    sources, settled = state.plugins.save_own(), sorted(memory.settled)
    left = Shelf(learner.agent.lemmas, settled, memory.best, memory.uses, sources)
    shelves[state.theory.name] = msgspec.msgpack.encode(left)
    memory.shelved[state.theory.name] = memory.iteration + 1
    memory.subject = subject_of(state.config, state.inputs, memory.iteration)
    theory = Theory.from_record(state.inputs.theories[memory.subject])
    shelf = _opened(shelves, theory.name)
    if theory.name not in shelves:
        shelf.lemmas = still_proved(theory, state.inputs.inherited.get(theory.name, []))
    memory.settled, memory.best, memory.uses = set(shelf.settled), shelf.best, shelf.uses
    learner.turn_to(theory, shelf.lemmas, memory.subject)
    state.follow_learner(shelf.sources)
    if learner.trainer is not None:
        learner.trainer.keep_subjects({memory.subject, *_replayed(state)})


def recall_subjects(state: State, shelves: dict[str, bytes]) -> None:
    """Tells a restored trainer of the shelved theories whose examples it replays."""
    if (trainer := state.learner.trainer) is not None:
        for subject in _replayed(state) - {state.memory.subject}:
            theory = Theory.from_record(state.inputs.theories[subject])
            lemmas = numbered(_opened(shelves, theory.name).lemmas)
            trainer.learn_rules(theory.with_lemmas(lemmas).engine, subject)


def _replayed(state: State) -> set[int]:
    return {subject_of(state.config, state.inputs, number) for number, _ in state.memory.replayed}


def _opened(shelves: dict[str, bytes], name: str) -> Shelf:
    return msgspec.msgpack.decode(shelves[name], type=Shelf) if name in shelves else Shelf()
