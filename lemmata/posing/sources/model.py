"""The conjecturer: the network's samples, prompted with the hardest label."""

import itertools
import math
from collections.abc import Iterator

from lemmata.logic.statement import Statement
from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources
from lemmata.posing.sampling import Novelty, batch_seeds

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
        novelty = Novelty(resources.settled)
        for batch in resources.draw(batch_seeds(context.seed, resources.n_conjectures)):
            new = {text: batch.verdicts[text] for text in novelty.pick(batch.samples)}
            resources.unrefuted.last_batch = new
            resources.samples += batch.samples
            resources.sample_counts.update(new.values(), repeated=len(batch.samples) - len(new))
            for statement in (each for each in batch.statements if each.text in new):
                if new[statement.text] == "trivial" and resources.refutes:
                    trivial.append(statement)
                    if len(trivial) <= allowed:
                        yield statement
                elif not resources.waits(statement.text):
                    yield statement
            if novelty.has_run_short():
                break
        yield from trivial[allowed:]


def build(resources: Resources) -> Conjecturer | None:
    return Conjecturer(resources) if resources.settings.model else None
