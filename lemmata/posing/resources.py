"""What our own sources are built from, and what they share."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from lemmata.library.admission import Library
from lemmata.logic.theory import Theory
from lemmata.posing.filters import Unrefuted
from lemmata.posing.prompting import Ask
from lemmata.posing.sampling import Draw
from lemmata.posing.settings import SourceSettings
from lemmata.prover.analysis import Analyser
from lemmata.prover.goals import GoalState
from lemmata.prover.settings import Tuning


@dataclass
class Resources:
    settings: SourceSettings
    theory: Theory
    library: Library
    # What the run has proved or refuted.
    settled: Container[str]
    unrefuted: Unrefuted
    refutes: bool
    n_conjectures: int
    tuning: Tuning
    threads: int
    goals: Sequence[GoalState] = ()
    # The conjecturer's samples without and with a prompt, which workers draw.
    draw: Draw = lambda _seeds: iter(())
    ask: Ask = lambda _prompts: iter(())
    # The statements that were searched in vain, which the source of retries keeps up to date.
    failed: set[str] = field(default_factory=set)
    # This iteration's samples from the conjecturer, and how many were of each kind.
    samples: list[str] = field(default_factory=list)
    sample_counts: Counter[str] = field(default_factory=Counter)

    def analyser(self) -> Analyser:
        """With the lemmas that are on offer now."""
        return Analyser(self.library.rules(), self.tuning, self.threads)

    def waits(self, statement: str) -> bool:
        """It will come back as a retry."""
        return self.settings.retries and statement in self.failed
