"""An agent: a network, the theory whose symbols it reads, and the difficulty labels it knows."""

import dataclasses
import itertools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec
import torch

from lemmata._peano import InputError
from lemmata.agent import checkpoint
from lemmata.agent.devices import best_device, best_precision, count_gpus, needing_room
from lemmata.agent.inference import ChoiceScorer, StateJudge, device_of
from lemmata.agent.network import Network
from lemmata.agent.registry import UnknownNetwork, find_network
from lemmata.agent.settings import BOUND_NETWORK, Shape
from lemmata.agent.shipped import locate
from lemmata.logic.carrying import Shelved, carried_to, read_shelves
from lemmata.logic.files import write_atomically
from lemmata.logic.lemmas import Lemma, require_proofs, usable_in
from lemmata.logic.theory import Theory


def _stored_shape(shape: Shape) -> dict[str, int | str]:
    """The oldest network goes without saying."""
    return {key: each for key, each in dataclasses.asdict(shape).items() if each != BOUND_NETWORK}


def _build(theory: Theory, shape: Shape, seed: int) -> Network:
    """On the CPU."""
    # A user's network may draw weights from torch's own generator.
    with torch.random.fork_rng(devices=[]), needing_room(torch.device("cpu"), "the network"):
        torch.default_generator.manual_seed(seed)
        return find_network(shape.network)(theory.engine, shape, seed)


class Agent:
    """Without a network it is the uniform policy, and conjectures from the grammar's priors."""

    def __init__(self, theory: Theory, labels: Sequence[str], network: Network | None) -> None:
        self.theory = theory
        # The first is the hardest, with which the conjecturer is prompted.
        self.labels = list(labels)
        self._judge: tuple[object, StateJudge] | None = None
        self._extended: tuple[object, StateJudge] | None = None
        self._running: tuple[object, Network] | None = None
        self.lemmas: list[Lemma] = []
        # The libraries of the further theories that it has learned.
        self.shelves: list[Shelved] = []
        # Fixed statements that it was trained on, in canonical form. They are no fair test of it.
        self.trained_on: set[str] = set()
        # Whether it learned with big steps on offer. If not, its searches have none.
        self.big_steps = True
        self.network = network
        if network is not None:
            with needing_room(device := best_device(), "the network"):
                network.to(device)

    @classmethod
    def create(cls, theory: Theory, labels: Sequence[str], shape: Shape | None, seed: int) -> Self:
        return cls(theory, labels, None if shape is None else _build(theory, shape, seed))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Loads a checkpoint, the newest of a run directory, or `pretrained`; on a GPU if any."""
        file = checkpoint.find(place := locate(path))
        agent = cls.from_bytes(file.read_bytes(), str(file))
        try:
            require_proofs(agent.theory, agent.lemmas)
        except InputError as error:
            raise InputError(f"{file} is a damaged checkpoint: {error}") from error
        agent.shelves += read_shelves(place)
        return agent

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Self:
        """The library's proofs are not checked."""
        stored = checkpoint.decode(content, name)
        try:
            theory, network = Theory.from_record(stored["theory"]), None
            if stored["shape"] is not None:
                network = _build(theory, Shape(**stored["shape"]), 0)
                network.load_weights(stored["weights"])
            lemmas = msgspec.convert(stored["library"], list[Lemma])
            shelves = msgspec.convert(stored.get("shelves", []), list[Shelved])
            labels, trained_on = list(stored["labels"]), set(stored["trained_on"])
        except UnknownNetwork:
            raise
        except (KeyError, TypeError, RuntimeError, ValueError) as error:
            raise InputError(f"{name} is a damaged checkpoint: {error!r}") from error
        # Only this touches the GPU, whose failures say nothing about the checkpoint.
        agent = cls(theory, labels, network)
        agent.lemmas, agent.shelves, agent.trained_on = lemmas, shelves, trained_on
        agent.big_steps = bool(stored.get("big_steps"))
        return agent

    def to_bytes(self) -> bytes:
        weights = {} if self.network is None else self.network.state_dict()
        stored = checkpoint.Checkpoint(
            {
                "theory": self.theory.record(),
                "labels": self.labels,
                "library": msgspec.to_builtins(self.lemmas),
                "trained_on": sorted(self.trained_on),
                "big_steps": self.big_steps,
                "shape": None if self.network is None else _stored_shape(self.network.shape),
                "weights": {name: tensor.cpu() for name, tensor in weights.items()},
            }
        )
        if self.shelves:
            stored["shelves"] = msgspec.to_builtins(self.shelves)
        return checkpoint.encode(stored)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(Path(path), self.to_bytes())

    def gpus(self) -> int:
        """How many GPUs its searches can use."""
        return 0 if self.network is None else count_gpus()

    def count_trained_on(self, statements: Sequence[str], theory: Theory | None = None) -> int:
        """`theory` is that of the statements, by default its own."""
        theory = theory or self.theory
        if not self.trained_on or not self.is_at_home_in(theory):
            return 0
        return sum(theory.canonical(each) in self.trained_on for each in statements)

    def is_at_home_in(self, theory: Theory) -> bool:
        """Whether `theory` assumes all that its own does, and perhaps more."""
        return set(theory.engine.assumptions()).issuperset(self.theory.engine.assumptions())

    def lemmas_for(self, theory: Theory) -> list[Lemma]:
        """Those whose proofs hold in `theory`, and rest on its premises."""
        if self.lemmas and theory.source == self.theory.source:
            return usable_in(theory, self.lemmas)
        own = Shelved(self.theory.engine.assumptions(), self.lemmas)
        return usable_in(theory, carried_to(theory, [own, *self.shelves]))

    def is_portable(self) -> bool:
        return self.network is None or self.network.is_portable

    def require_theory(self, theory: Theory) -> None:
        """Unless it is portable, that must assume just what its own does."""
        if self.is_portable():
            return
        pairs = itertools.zip_longest(
            self.theory.engine.assumptions(), theory.engine.assumptions(), fillvalue="nothing"
        )
        for own, given in pairs:
            if own != given:
                raise InputError(
                    f"the agent belongs to another theory: it was trained on `{self.theory.name}`, "
                    f"which declares `{own}` where `{theory.name}` declares `{given}`"
                )

    def judge(self, theory: Theory, precision: str | None) -> StateJudge | None:
        """The policy and value for searches in `theory`; None if they are uniform."""
        self.require_theory(theory)
        if self.network is None:
            return None
        precision = precision or best_precision()
        # Reading the rules costs as much as a short search.
        bare = theory.without_lemmas().engine
        key = (bare, precision, self.network, self.network.steps_trained)
        if self._judge is None or self._judge[0] != key:
            self._judge = (key, StateJudge(self._running_in(theory), bare, precision))
        if self._extended is None or self._extended[0] != (key, theory.engine):
            self._extended = ((key, theory.engine), self._judge[1].with_lemmas(theory.engine))
        return self._extended[1]

    def choice_scorer(
        self, precision: str | None, theory: Theory | None = None
    ) -> ChoiceScorer | None:
        """The conjecturer for one batch of samples; None if there are only the grammar's priors."""
        if self.network is None:
            return None
        return ChoiceScorer(self._running_in(theory or self.theory), precision or best_precision())

    def _running_in(self, theory: Theory) -> Network:
        """Reading a theory's symbols costs more than a short search, and no lemma changes them."""
        assert self.network is not None
        key = (theory.source, self.network, self.network.steps_trained)
        if self._running is None or self._running[0] != key:
            with needing_room(device_of(self.network), "the theory's symbols"):
                self._running = (key, self.network.for_theory(theory.engine))
        return self._running[1]
