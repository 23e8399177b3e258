"""Drawing batches from a replay buffer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lemmata.agent.examples import Example

# Each theory in a batch costs a reading of its axioms and rules.
_SUBJECTS_PER_BATCH = 3


def by_subject(examples: Iterable[Example]) -> list[list[Example]]:
    groups = defaultdict[int, list[Example]](list)
    for each in examples:
        groups[each.subject].append(each)
    return list(groups.values())


def batches(examples: Iterable[Example], tokens: int, seed: int) -> Iterator[list[Example]]:
    """Without end, unless there is no example. A few theories share each batch's `tokens`."""
    groups, random = by_subject(examples), np.random.default_rng(seed)
    count, sizes = min(len(groups), _SUBJECTS_PER_BATCH), np.array([len(each) for each in groups])
    streams = [_shuffled(group, tokens / count, random) for group in groups]
    if len(streams) == 1:
        yield from streams[0]
    while streams:
        chosen = random.choice(len(streams), count, replace=False, p=sizes / sizes.sum())
        yield [each for place in chosen for each in next(streams[place])]


def _shuffled(
    examples: Sequence[Example], tokens: float, random: np.random.Generator
) -> Iterator[list[Example]]:
    while True:
        batch: list[Example] = []
        taken, is_first = 0, True
        for index in random.permutation(len(examples)).tolist():
            batch.append(examples[index])
            taken += examples[index].sequence.token_count
            if taken >= tokens:
                yield batch
                batch, taken, is_first = [], 0, False
        if is_first:
            yield batch
