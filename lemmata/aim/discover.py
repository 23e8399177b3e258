"""A campaign with no goal, for the laws that it proves."""

import math
import time
from collections import Counter
from contextlib import suppress

from lemmata.aim.campaign import Campaign
from lemmata.aim.effort import Stopped
from lemmata.aim.solution import checked, numbered
from lemmata.aim.stock import extended
from lemmata.library.ranking import worth
from lemmata.logic.lemmas import Lemma, cited
from lemmata.logic.theory import Theory

DEFAULT_SECONDS = 5.0
_DERIVED_LAWS = 40


def discover(
    theory: Theory, timeout: float, seed: int, rounds: float = math.inf
) -> tuple[list[Lemma], list[Lemma]]:
    """The laws, most useful first; and the same with all that they cite, each after that."""
    end = time.monotonic() + timeout
    campaign = Campaign(theory, [], lambda: end - time.monotonic(), seed=seed)
    with suppress(Stopped):
        while campaign.effort.round < rounds and not campaign.is_spent():
            campaign.play_round()
    for steps, proof in campaign.saturation.laws(_DERIVED_LAWS) if campaign.saturation else []:
        campaign.stock.add_derived(
            [*steps, (campaign.stock.new_name(), proof)], campaign.effort.round
        )
    proved = campaign.stock.lemmas
    read = {it.name: theory.statement(it.statement) for it in proved}
    uses = Counter(rule for lemma in proved for rule in lemma.rules)
    # A law that more general ones give at once is not worth a line.
    rules, kept = theory, set[str]()
    for lemma in sorted(proved, key=lambda it: (read[it.name].size, -worth(read[it.name], 0))):
        if more := extended(
            rules, lemma.name, lemma.statement, lemma.name in campaign.stock.pinned
        ):
            rules = more
            kept.add(lemma.name)
    needed = cited(proved, kept)
    lemmas = checked(theory, numbered(theory, needed, set()))
    laws = [(old.name, new) for old, new in zip(needed, lemmas, strict=True) if old.name in kept]
    laws.sort(key=lambda law: -worth(read[law[0]], uses[law[0]]))
    return [law for _, law in laws], lemmas
