"""Choosing an iteration's conjectures, from the model and from the further sources."""

import contextlib
import itertools
import math
import random
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from lemmata.logic.files import write_atomically
from lemmata.loop.learner import Learner
from lemmata.posing.sampling import SAMPLES_PER_CONJECTURE, sample_batches
from lemmata.prover.analysis import Analyser
from lemmata.prover.outcomes import CONJECTURER, PAIR, RETRY, SUBGOAL, Conjecture
from lemmata.run.config.schema import Config
from lemmata.run.monitoring import display
from lemmata.run.storage.snapshots import Memory

# The most that each takes of `n_conjectures`. The model's other samples fill the rest.
_SHARES = {RETRY: 0.2, SUBGOAL: 0.25, PAIR: 0.2}
_TRIVIAL_SHARE = 0.05
# As a share of `n_conjectures`, but on top of it.
_REFUTED_SHARE = 0.25
_SAMPLES_FOR_PAIRS = 3000
# For each conjecture that is wanted. Most pairs turn out to be instances of others.
_PAIR_TURNS = 3


class Posed(msgspec.Struct):
    problems: list[Conjecture] = []
    # Some of the refuted samples, each with its counterexample.
    refuted: dict[str, str] = {}
    # What became of the model's samples: how many were repeated, refuted, trivial and open.
    samples: dict[str, int] = {}


def pose(config: Config, learner: Learner, memory: Memory, deadline: float, kept: Path) -> Posed:
    """The conjectures are `kept` in a file, since under a deadline they might not come again."""
    with contextlib.suppress(FileNotFoundError, ValueError):
        return msgspec.json.decode(kept.read_bytes(), type=Posed)
    posed = _Poser(config, learner, memory, deadline).pose()
    write_atomically(kept, msgspec.json.encode(posed))
    return posed


class _Poser:
    def __init__(self, config: Config, learner: Learner, memory: Memory, deadline: float) -> None:
        self._config, self._learner, self._memory, self._deadline = (
            config,
            learner,
            memory,
            deadline,
        )
        self._seed = config.phase_seed(memory.iteration, "conjecture")
        # Triviality is judged against the axioms, so that its share means the same all run long.
        self._analyser = Analyser(learner.agent.theory, self._config.agent.search, config.threads())
        self._read = learner.rules.statement
        self._chosen: dict[str, str] = {}
        self._samples: list[str] = []
        self._fates = dict.fromkeys(("repeated", "refuted", "trivial", "open"), 0)
        self._refuted: list[str] = []

    def pose(self) -> Posed:
        config, memory, wanted = self._config, self._memory, self._config.n_conjectures
        if config.sources.retries:
            due = memory.agenda.retries(
                memory.iteration, len(self._learner.agent.lemmas), self._read
            )
            self._take(RETRY, due)
        if config.sources.subgoals:
            self._take(SUBGOAL, memory.agenda.suggestions(self._read))
        has_pairs = config.sources.pairs and self._learner.rules.engine.has_tester()
        from_model = self._from_model()
        with display.bar("conjecturing", wanted) as bar:
            self._fill(from_model, wanted - has_pairs * int(_SHARES[PAIR] * wanted))
            bar.update(len(self._chosen))
            if has_pairs:
                self._take(PAIR, self._pairs())
                self._fill(from_model, wanted)
        if len(self._chosen) < wanted and not self._is_late():
            display.say(f"New statements ran short: {len(self._chosen)} of the {wanted} asked for.")

        refuted = self._refuted[: math.ceil(_REFUTED_SHARE * wanted)]
        evidence = zip(refuted, self._analyser.counterexamples(refuted), strict=True)
        problems = [
            Conjecture(f"conjecture_{memory.iteration}_{number}", statement, source)
            for number, (statement, source) in enumerate(self._chosen.items())
        ]
        return Posed(problems, {statement: text or "" for statement, text in evidence}, self._fates)

    def _take(self, source: str, statements: Iterable[str]) -> None:
        end = len(self._chosen) + int(_SHARES[source] * self._config.n_conjectures)
        for statement in statements:
            if len(self._chosen) >= end:
                return
            if statement not in self._memory.settled:
                self._chosen.setdefault(statement, source)

    def _fill(self, from_model: Iterator[str], count: int) -> None:
        while len(self._chosen) < count and (statement := next(from_model, None)) is not None:
            self._chosen.setdefault(statement, CONJECTURER)

    def _from_model(self) -> Iterator[str]:
        """The samples that are worth a search."""
        config, agent, trivial = self._config, self._learner.agent, list[str]()
        allowed = math.ceil(_TRIVIAL_SHARE * config.n_conjectures)
        for batch in sample_batches(
            agent.theory,
            agent,
            seed=self._seed,
            known=self._memory.settled,
            limit=SAMPLES_PER_CONJECTURE * config.n_conjectures,
            max_tokens=config.max_conjecture_tokens,
            precision=config.precision(),
        ):
            self._samples += batch.samples
            self._fates["repeated"] += len(batch.samples) - len(batch.new)
            for statement, worth in self._judged(batch.new):
                if worth == "open" or not config.refutation.enabled:
                    if not self._waits(statement):
                        yield statement
                elif worth == "refuted":
                    self._refuted.append(statement)
                else:
                    trivial.append(statement)
                    if len(trivial) <= allowed:
                        yield statement
            if self._is_late() and len(self._chosen) >= config.statements_per_task():
                return
        yield from trivial[allowed:]

    def _judged(self, samples: Sequence[str]) -> list[tuple[str, str]]:
        """Each with its worth."""
        worths = self._analyser.triage(samples)
        for worth in worths:
            self._fates[worth] += 1
        return list(zip(samples, worths, strict=True))

    def _pairs(self) -> Iterator[str]:
        """The smallest pairs, taking turns with random ones so that hard ones block no others."""
        analyser = Analyser(self._learner.rules, self._config.agent.search)
        pairs = list(filter(self._is_news, analyser.pairs(self._samples[:_SAMPLES_FOR_PAIRS])))
        groups = [
            [each for each in pairs if bool(self._read(each).hypotheses) == kind]
            for kind in (False, True)
        ]
        groups.append(random.Random(self._seed).sample(pairs, len(pairs)))
        turns = itertools.zip_longest(*groups, fillvalue="")
        for turn in itertools.islice(turns, _PAIR_TURNS * self._config.n_conjectures):
            generalisations = analyser.generalisations([each for each in turn if each])
            yield from filter(self._is_news, filter(None, generalisations))

    def _is_news(self, statement: str) -> bool:
        return statement not in self._memory.settled and not self._waits(statement)

    def _waits(self, statement: str) -> bool:
        return self._config.sources.retries and statement in self._memory.agenda.failed

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline
