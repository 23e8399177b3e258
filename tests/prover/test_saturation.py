"""Saturation, as `solve` and `discover` call it."""

import pytest

from lemmata._peano import InputError
from lemmata.logic.scripts import script_text
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import Theory
from lemmata.prover.saturation import Derived, Saturation


def refusal(theory: Theory, derived: Derived) -> str | None:
    named = [*derived.lemmas, ("theorem_itself", derived.proof)]
    return theory.engine.check_lemmas(
        [(name, proof.statement, script_text(proof.script)) for name, proof in named]
    )


@pytest.mark.parametrize("name", ["groups", "groups-general"])
def test_the_laws_of_groups_are_proved_with_the_lemmas_that_they_need(name):
    theory = Theory.load(name)
    goals = [each.text for each in read_statements(theory.statement_sets[0], theory)]
    saturation = Saturation(theory, goals, "lemma_")
    proved = saturation.advance(1_000_000)
    assert saturation.is_done()
    assert sorted(each.proof.statement for each in proved) == sorted(map(theory.canonical, goals))
    assert [refusal(theory, each) for each in proved] == [None] * len(goals)
    named = {(name, proof.statement) for each in proved for name, proof in each.lemmas}
    assert len(named) == len(dict(named)) > 0


def test_laws_need_no_goal():
    theory = Theory.load("groups-general")
    saturation = Saturation(theory, [], "lemma_")
    assert not saturation.is_done()
    assert saturation.advance(100_000) == []
    laws = saturation.laws(6)
    assert [refusal(theory, each) for each in laws] == [None] * 6
    assert theory.canonical("(= (inv (inv 'x)) 'x)") in [each.proof.statement for each in laws]


def test_a_goal_that_does_not_parse_is_refused():
    with pytest.raises(InputError, match="opp"):
        Saturation(Theory.load("groups"), ["(= (opp id id) id)"], "lemma_")
