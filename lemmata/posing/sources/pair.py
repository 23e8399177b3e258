"""Two terms from the conjecturer's samples that agree in every test, as QuickSpec pairs them."""

import itertools
import random
from collections.abc import Iterator

from lemmata.posing.protocols import Context
from lemmata.posing.resources import Resources

_SAMPLES_READ = 3000
# For each of `n_conjectures`. Most pairs turn out to be instances of others.
_TURNS = 3


class Pairs:
    share = 0.2

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    def propose(self, context: Context, count: int) -> Iterator[str]:
        """The smallest pairs, taking turns with random ones so that hard ones block no others."""
        resources, analyser = self._resources, self._resources.analyser()
        texts = filter(self._is_new, analyser.pairs(resources.samples[:_SAMPLES_READ]))
        pairs = context.theory.statements(texts)
        groups = [
            [each for each in pairs if not each.hypotheses],
            [each for each in pairs if each.hypotheses],
            random.Random(context.seed).sample(pairs, len(pairs)),
        ]
        turns = itertools.zip_longest(*groups)
        for turn in itertools.islice(turns, _TURNS * resources.n_conjectures):
            forms = analyser.generalisations([each.text for each in turn if each])
            yield from filter(self._is_new, filter(None, forms))

    def _is_new(self, text: str) -> bool:
        return text not in self._resources.settled and not self._resources.waits(text)


def build(resources: Resources) -> Pairs | None:
    is_on = resources.settings.pairs and resources.settings.model
    return Pairs(resources) if is_on and resources.theory.engine.has_tester() else None
