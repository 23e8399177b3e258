"""The sources that keep statements for later."""

import pytest

from lemmata import Theory, prove
from lemmata.library.admission import Library
from lemmata.library.settings import LibrarySettings
from lemmata.plugins import Context, Outcome
from lemmata.posing.backlog import trimmed
from lemmata.posing.resources import Resources
from lemmata.posing.settings import SourceSettings
from lemmata.posing.sources.retry import Retries
from lemmata.posing.sources.subgoal import Subgoals
from lemmata.prover.settings import Tuning

THEORY = Theory.load("nat-add")
ZERO_ADD = "[('a : nat) -> (= (+ z 'a) 'a)]"
ADD_COMM = "[('a : nat) -> ('b : nat) -> (= (+ 'a 'b) (+ 'b 'a))]"


@pytest.fixture
def resources():
    library = Library(THEORY, [], LibrarySettings(), Tuning())
    return Resources(SourceSettings(), THEORY, library, set(), None, True, 8, Tuning(), 1)


def failure(iteration, text, *suggestions):
    head = (iteration, "", text, THEORY.statement(text), "model", "unknown", "fail")
    return Outcome(*head, suggestions=suggestions)


def proposed(source, number):
    return source.propose(Context(THEORY, None, [], [], number, 0), 8)


def test_failures_return_smallest_first_and_ever_later_until_the_library_changes(resources):
    retries = Retries(resources)
    retries.observe([failure(0, ADD_COMM), failure(0, ZERO_ADD)])
    assert proposed(retries, 1) == [ZERO_ADD, ADD_COMM]
    retries.observe([failure(1, ADD_COMM)])
    assert proposed(retries, 2) == [ZERO_ADD]
    resources.library.update(2, [prove(THEORY, ZERO_ADD).found])
    retries.observe([])
    assert proposed(retries, 2) == [ADD_COMM]


@pytest.mark.parametrize(("conjectures", "kept"), [(8, 400), (420, 420)])
def test_a_backlog_grows_with_the_conjectures_of_an_iteration(resources, conjectures, kept):
    resources.n_conjectures = conjectures
    numerals = [f"{'(s ' * count}z{')' * count}" for count in range(21)]
    notes = {f"(= {left} {right})": 0 for left in numerals for right in numerals}
    assert len(trimmed(resources, notes, float)) == kept


def test_suggestions_come_smallest_first_unless_they_are_settled_or_have_failed(resources):
    retries, subgoals = Retries(resources), Subgoals(resources)
    subgoals.observe([failure(0, ADD_COMM, ADD_COMM, "[('a : nat) -> (= (s (+ z 'a)) (s 'a))]")])
    assert proposed(subgoals, 1) == [ZERO_ADD, ADD_COMM]
    resources.settled.add(ZERO_ADD)
    for source in (retries, subgoals):
        source.observe([failure(1, ADD_COMM)])
    assert proposed(subgoals, 2) == []
