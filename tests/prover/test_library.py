import json

import pytest
from conftest import lemmata

from lemmata import Agent, InputError, Theory, prove
from lemmata._peano import check_file
from lemmata.library.admission import Library
from lemmata.library.settings import LibrarySettings
from lemmata.logic.lemmas import library_file, offers, usable_in
from lemmata.prover.settings import Tuning

A, AB = "[('a : nat) -> {}]", "[('a : nat) -> ('b : nat) -> {}]"
ZERO_ADD = A.format("(= (+ z 'a) 'a)")
SUCC_ADD = AB.format("(= (+ (s 'a) 'b) (s (+ 'a 'b)))")
ADD_COMM = AB.format("(= (+ 'a 'b) (+ 'b 'a))")


@pytest.fixture
def agent():
    return Agent.create(Theory.load("nat-add"), [], None, seed=0)


def teach(agent, *statements, **settings):
    proofs = [prove(agent.theory, each, agent=agent, nodes=50_000).found for each in statements]
    library = Library(agent.theory, agent.lemmas, LibrarySettings(**settings), Tuning())
    return list(library.update(0, proofs).values())


def offered(agent):
    return [statement for _, _, statement in offers(agent.lemmas)]


def test_only_general_theorems_that_do_not_follow_at_once_are_admitted(agent):
    by_rewriting, instance = (
        A.format("(= (+ 'a (s z)) (s 'a))"),
        A.format("(= (+ z (s 'a)) (s 'a))"),
    )
    assert teach(agent, by_rewriting, instance) == [ZERO_ADD] and offered(agent) == []
    teach(agent, ZERO_ADD, A.format("(= 'a (+ z 'a))"))
    assert offered(agent) == [ZERO_ADD]


def test_a_lemma_that_commutativity_gives_only_in_some_instances_stays(agent):
    teach(agent, ZERO_ADD, SUCC_ADD)
    teach(agent, ADD_COMM)
    assert offered(agent) == [ZERO_ADD, SUCC_ADD, ADD_COMM]


def test_lemmas_shorten_searches_and_earn_credit_for_it(agent):
    teach(agent, ZERO_ADD, SUCC_ADD)
    assert prove(agent.theory, ADD_COMM, agent=agent, library=False, nodes=1).status == "unknown"
    assert prove(agent.theory, ADD_COMM, agent=agent, nodes=1).status == "proved"
    teach(agent, ADD_COMM)
    assert [lemma.credit > 0 for lemma in agent.lemmas] == [True, True, False]


def test_the_bound_retires_lemmas_and_the_file_still_checks(agent, tmp_path):
    teach(agent, ZERO_ADD, SUCC_ADD, max_lemmas=2)
    teach(agent, ADD_COMM, max_lemmas=2)
    [retired] = [lemma for lemma in agent.lemmas if not lemma.is_offered]
    assert retired.name in agent.lemmas[-1].rules
    (tmp_path / "library.p").write_text(library_file(agent.theory, agent.lemmas))
    assert check_file(tmp_path / "library.p") == ([(each.name, None) for each in agent.lemmas], [])


def test_a_simpler_lemma_retires_what_follows_from_it(agent):
    teach(agent, two_add := A.format("(= (+ (s (s z)) 'a) (s (s 'a)))"))
    assert offered(agent) == [two_add]
    teach(agent, ZERO_ADD, SUCC_ADD)
    assert two_add not in offered(agent) and agent.lemmas[0].is_redundant


def test_a_checkpoint_keeps_the_library_and_a_forged_lemma_is_refused(agent, tmp_path):
    teach(agent, ZERO_ADD, SUCC_ADD)
    agent.save(tmp_path / "0.pt")
    assert Agent.load(tmp_path).lemmas == agent.lemmas
    agent.lemmas[0].statement = A.format("(= (+ z 'a) z)")
    agent.save(tmp_path / "0.pt")
    with pytest.raises(InputError, match="lemma_1"):
        Agent.load(tmp_path)


@pytest.mark.parametrize("missing", ["nat_ind", "+_s"])
def test_no_proof_rests_on_what_is_no_premise_though_no_line_names_it(agent, missing):
    teach(agent, ZERO_ADD)
    assert agent.lemmas[0].rules == [] and usable_in(agent.theory, agent.lemmas) == agent.lemmas
    fewer = Theory.load("nat-add", [name for name in agent.theory.premises if name != missing])
    assert prove(fewer, ZERO_ADD, agent=agent, refute=False, nodes=100).status == "unknown"


def test_cases_are_not_split_without_their_premise(theory_from):
    source = "data bit { off. on. } function up : [bit -> bit] { (up off) = on. (up on) = on. }"
    premises = theory_from(source).premises
    for left_out, status in [((), "proved"), (("bit_cases", "bit_induction"), "unknown")]:
        theory = theory_from(source, [name for name in premises if name not in left_out])
        assert prove(theory, "(= (up 'a) on)", nodes=20).status == status


@pytest.mark.slow
def test_the_command_writes_the_lemmas_that_a_proof_cites(agent, tmp_path):
    teach(agent, ZERO_ADD, SUCC_ADD)
    agent.save(tmp_path / "0.pt")
    lemmata("prove", "--agent", tmp_path, ZERO_ADD, "--output", tmp_path / "out.p")
    assert check_file(tmp_path / "out.p") == ([("lemma_1", None), ("statement", None)], [])
    bare = lemmata("prove", "--agent", tmp_path, ADD_COMM, "--no-library", "--json")
    assert json.loads(bare.stdout)["status"] == "proved" and "lemma_" not in bare.stdout
