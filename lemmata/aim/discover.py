"""A campaign with no goal, for the laws that it proves."""

import math
import threading
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from lemmata.aim.campaign import Campaign
from lemmata.aim.effort import Stopped
from lemmata.aim.solution import checked, numbered
from lemmata.aim.stock import extended
from lemmata.library.algebra import axioms_of, law_of
from lemmata.library.basic_laws import basic_laws
from lemmata.library.ranking import worth
from lemmata.library.rearrangement import Rearranger
from lemmata.library.vacuity import Vacuity
from lemmata.logic.lemmas import Lemma, cited
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.settings import Tuning

DEFAULT_SECONDS = 5.0
_DERIVED_LAWS = 40
_USUAL_MAX_SIZE = 16


def discover(
    theory: Theory,
    timeout: float,
    seed: int,
    rounds: float = math.inf,
    cancelled: threading.Event | None = None,
) -> tuple[list[Lemma], list[Lemma]]:
    """The laws, most useful first; and the same with all that they cite, each after that."""
    end = time.monotonic() + timeout

    def seconds_left() -> float:
        return -math.inf if cancelled and cancelled.is_set() else end - time.monotonic()

    campaign = Campaign(theory, [], seconds_left, seed=seed)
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
    kept = _worth_a_line(theory, read)
    needed = cited(proved, kept)
    lemmas = checked(theory, numbered(theory, needed, set()))
    laws = [(old.name, new) for old, new in zip(needed, lemmas, strict=True) if old.name in kept]
    laws.sort(key=lambda law: -worth(read[law[0]], uses[law[0]]))
    return [law for _, law in laws], lemmas


def _worth_a_line(theory: Theory, theorems: Mapping[str, Statement]) -> set[str]:
    """The names of those that neither the axioms nor simpler ones give at once."""
    axioms, is_vacuous = axioms_of(theory), Vacuity(theory, Tuning())
    named, basic = {law_of(each) for each in axioms}, set(basic_laws(theory))
    rearranger = Rearranger([*axioms, *filter(law_of, theorems.values())])
    rules, kept, max_size = theory, set[str](), theory.engine.scaled(_USUAL_MAX_SIZE)
    for name, statement in sorted(theorems.items(), key=lambda it: -worth(it[1], 0)):
        if (law := law_of(statement)) is not None:
            is_new = law not in named and not is_vacuous(statement)
            named.add(law)
        else:
            is_new = statement.size <= max_size and not (
                Analyser(rules, Tuning()).appraisals([statement.text])[0].follows_at_once
                or rearranger.gives(statement, for_rewriting=False)
                or is_vacuous(statement)
            )
        is_wanted = law is not None or statement.text in basic
        if is_new and (more := extended(rules, name, statement.text, is_wanted)):
            rules = more
            kept.add(name)
            rearranger.add(statement)
    return kept
