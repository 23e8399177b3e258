"""The conjecturer: the network's samples, prompted with the hardest label."""

import itertools
import math
from collections.abc import Iterator

from lemmata.logic.statement import Statement
from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources
from lemmata.posing.sampling import SAMPLES_PER_CONJECTURE, sample_batches

# Of `n_conjectures`. Further trivial samples come only when the others run short.
_TRIVIAL_SHARE = 0.05


class Conjecturer:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def propose(self, context: Context, count: int) -> Iterator[Statement]:
        """Pairs are made of its samples, so it draws some even if none is wanted."""
        proposals = self._proposals(context)
        return itertools.chain(list(itertools.islice(proposals, 1)), proposals)

    def _proposals(self, context: Context) -> Iterator[Statement]:
        resources, trivial = self._resources, list[Statement]()
        allowed = math.ceil(_TRIVIAL_SHARE * resources.n_conjectures)
        for batch in sample_batches(
            context.theory,
            context.agent,
            seed=context.seed,
            known=resources.settled,
            limit=SAMPLES_PER_CONJECTURE * resources.n_conjectures,
            max_tokens=resources.max_tokens,
            precision=resources.precision,
        ):
            verdicts = resources.unrefuted.triage(batch.new)
            resources.samples += batch.samples
            resources.sample_counts.update(verdicts, repeated=len(batch.samples) - len(batch.new))
            statements = context.theory.statements(batch.new)
            for statement, verdict in zip(statements, verdicts, strict=True):
                if verdict == "trivial" and resources.refutes:
                    trivial.append(statement)
                    if len(trivial) <= allowed:
                        yield statement
                elif not resources.waits(statement.text):
                    yield statement
        yield from trivial[allowed:]


def build(resources: Resources) -> Conjecturer | None:
    return Conjecturer(resources) if resources.settings.model else None
