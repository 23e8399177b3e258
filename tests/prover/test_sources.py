"""The conjectures that do not come from the model, and the hints that help to prove them."""

from evaluator import is_true

from lemmata import Agent, Theory
from lemmata.agent.settings import Shape
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.analysis import Analyser
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

A, AB = "[('a : nat) -> {}]", "[('a : nat) -> ('b : nat) -> {}]"
ZERO_ADD = A.format("(= (+ z 'a) 'a)")
ADD_COMM = AB.format("(= (+ 'a 'b) (+ 'b 'a))")


def analyser_of(name):
    return Analyser(Theory.load(name), SearchSettings())


def test_a_failed_search_suggests_the_lemma_that_it_was_missing():
    theory = Theory.load("nat-add")
    settings = SearchSettings(expansions=60, max_subgoals=5, big_steps=False)
    [result] = search(theory, [ADD_COMM], settings, None)
    assert result.found is None and ZERO_ADD in result.subgoals
    assert all(is_true("nat-add", statement) for statement in result.subgoals)


def test_so_does_one_that_takes_big_steps():
    statement, settings = AB.format("(= (* 'a 'b) (* 'b 'a))"), SearchSettings(expansions=12)
    [result] = search(Theory.load("nat-mul"), [statement], settings, None)
    assert result.found is None and any("(* (s " in each for each in result.subgoals)
    assert all(is_true("nat-mul", statement) for statement in result.subgoals)


def test_generalising():
    shared_context = A.format("(= (s (+ z 'a)) (s 'a))")
    common_subterm = AB.format("(= (+ (* 'a 'a) 'b) (+ 'b (* 'a 'a)))")
    needless_hypothesis = AB.format("(= (s 'b) 'b) -> (= 'a (+ z 'a))")
    repeated_variable = A.format("(= (+ (s 'a) 'a) (s (+ 'a 'a)))")
    statements = [shared_context, common_subterm, needless_hypothesis, repeated_variable]
    *generalisations, split = analyser_of("nat-mul").generalisations(statements)
    assert generalisations == [ZERO_ADD, ADD_COMM, ZERO_ADD]
    assert "'b" in split and is_true("nat-mul", split)
    false, at_once = A.format("(= 'a z)"), A.format("(= (+ 'a (s z)) (s 'a))")
    assert analyser_of("nat-mul").generalisations([false, at_once]) == [None, None]


def test_terms_that_agree_in_every_model_are_paired():
    theory = Theory.load("nat-mul")
    pairs = analyser_of("nat-mul").pairs(list(new_conjectures(theory, None, 1500, seed=0)))
    assert ZERO_ADD in pairs and any("(* 'a 'b) (* 'b 'a)" in each for each in pairs)
    assert sum(is_true("nat-mul", each) for each in pairs[:50]) >= 48


def test_the_triage_of_a_sample():
    expected = {
        A.format("(= 'a z)"): "refuted",
        A.format("(= (+ 'a z) 'a)"): "trivial",
        AB.format("(= (+ (+ 'a z) (s 'b)) (s (+ 'a 'b)))"): "trivial",
        AB.format("(= 'b z) -> (= (+ z 'a) 'a)"): "trivial",
        ZERO_ADD: "open",
    }
    assert analyser_of("nat-add").triage(list(expected)) == list(expected.values())


def test_hints_let_a_random_model_find_an_induction_and_stay_out_of_evaluation():
    theory, settings = Theory.load("lists"), SearchSettings(big_steps=False)
    statement = "[('a : list) -> ('b : list) -> ('c : list) -> "
    statement += "(= (app (app 'a 'b) 'c) (app 'a (app 'b 'c)))]"
    agents = [Agent.create(theory, ["hard"], Shape(1, 2, 32), seed) for seed in range(4)]
    assert any(search(theory, [statement], settings, agent)[0].found for agent in agents)
    plain = settings.without_harvest()
    assert not any(search(theory, [statement], plain, agent)[0].found for agent in agents)
