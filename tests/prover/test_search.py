import math

import pytest
from conftest import ORDERS

from lemmata import Agent, InputError, Theory, prove
from lemmata.agent.settings import Shape
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

EQUALITY = "= : [('t : type) -> 't -> 't -> prop].\n"
ZERO_ADD = "[('a : nat) -> (= (+ z 'a) 'a)]"
FALSE = "[('a : nat) -> (= (s 'a) 'a)]"


def test_each_search_ends_with_its_reason(theory_from):
    numbers = Theory.load("nat-mul")
    assert prove(numbers, ZERO_ADD).stop == "proved"
    spent = prove(numbers, FALSE, nodes=77, refute=False)
    assert (spent.stop, spent.status, spent.expansions) == ("out_of_expansions", "unknown", 77)
    assert spent.proof is None
    late = prove(numbers, FALSE, nodes=10**9, timeout=0.02, refute=False)
    assert (late.stop, late.status) == ("out_of_time", "timeout")
    circular = theory_from("p : prop. q : prop. pq : [p -> q]. qp : [q -> p].")
    assert prove(circular, "p", refute=False).stop == "exhausted"


def test_premises_limit_what_search_uses():
    without_induction = Theory.load("nat-mul", ["rewrite", "+_z", "+_s"])
    assert prove(without_induction, ZERO_ADD, refute=False).status == "unknown"
    assert prove(without_induction, "(= (+ z (s z)) (s z))").status == "proved"


def test_an_induction_takes_any_leading_variable():
    succ_add = "[('a : nat) -> ('b : nat) -> (= (+ (s 'a) 'b) (s (+ 'a 'b)))]"
    later_first = "[('b : nat) -> ('a : nat) -> (= (+ (s 'a) 'b) (s (+ 'a 'b)))]"
    theory, small = Theory.load("nat-add"), SearchSettings(expansions=5000, big_steps=False)
    for result in search(theory, [succ_add, later_first], small, None):
        assert "nat_ind" in result.found.rules
    assert prove(theory, succ_add).proof == ["induct on 'b."]
    assert prove(theory, later_first).proof == ["induct on 'a."]


def test_an_induction_leaves_the_other_variables_general():
    # Introducing the accumulator first would leave the hypothesis too weak.
    statement = "[('m : list) -> ('l : list) -> (= (revacc 'l 'm) (revacc 'l 'm))]"
    lists = Theory.load("lists")
    step = "[('a : item) -> ('b : list) -> [('c : list) -> (= (revacc 'b 'c) (revacc 'b 'c))] -> "
    step += "('c : list) -> (= (revacc (cons 'a 'b) 'c) (revacc (cons 'a 'b) 'c))]"
    base = "[('a : list) -> (= (revacc nil 'a) (revacc nil 'a))]"
    lesson = (f"|- {statement}", f"apply list_ind => {base}, {step}")
    [state] = lists.engine.encode_lessons([lesson], SearchSettings(big_steps=False).to_json())
    assert (state.move_count, state.target) == (3, 2)


def test_proofs_are_minimal():
    statement = "[('A : prop) -> ('B : prop) -> (and 'A (and 'B 'A)) -> (or 'B 'A) -> 'B]"
    for seed in range(5):
        proof = prove(Theory.load("propositional-logic"), statement, seed=seed).found
        assert proof.actions[4:] == ["show (and B A) by and_er", "show B by and_el"]


def test_a_statement_that_closes_by_itself_still_has_a_script():
    assert prove(Theory.load("nat-add"), "(= z z)").proof == ["show (= z z) by eq_refl."]


def test_uniform_logprob_counts_the_moves(theory_from):
    source = "a : prop. b : prop. c : prop. d : prop. ba : [b -> a]. ca : [c -> a]. da : [d -> a]."
    theory = theory_from(source + " e : prop. eb : [e -> b]. #backward eb.")
    assert prove(theory, "[e -> a]").found.logprob == pytest.approx(-math.log(3), abs=1e-4)


@pytest.mark.parametrize(
    "statement",
    [
        "[('a : nat) -> (leq 'a 'a)]",
        "[('a : nat) -> (leq 'a (s 'a))]",
        "(not (= (s z) (s (s z))))",
        "[('a : nat) -> (not (= (s 'a) z))]",
    ],
)
def test_definitions_and_witnesses(statement):
    assert prove(Theory.load(ORDERS), statement, nodes=5000).status == "proved"


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        (
            "town : type. road : [town -> town -> prop]. u : town. v : town. w : town."
            "join : [(road 'a 'b) -> (road 'b 'c) -> (road 'a 'c)]."
            "assume (road u v). assume (road v w). assume (road w u).",
            "(road u u)",
        ),
        (
            "n : type. s : [n -> n]. odd : [n -> prop]. even : [n -> prop]."
            "some : [[n -> prop] -> prop]. step : [(odd 'a) -> (even (s 'a))]."
            "pack : [('m : [n -> prop]) -> ('w : n) -> ('m 'w) -> (some 'm)]."
            "open : [('m : [n -> prop]) -> ('c : prop) -> (some 'm) ->"
            "  [('w : n) -> ('m 'w) -> 'c] -> 'c].",
            "[(some odd) -> (some even)]",
        ),
        (
            "t : type. same : [t -> t -> prop]. red : [t -> prop]. f : [t -> t]."
            "leibniz : [('p : [t -> prop]) -> ('a : t) -> ('b : t) -> (same 'a 'b) ->"
            "  ('p 'a) -> ('p 'b)].",
            "[('a : t) -> ('b : t) -> (same 'a 'b) -> (red (f 'a)) -> (red (f 'b))]",
        ),
        (
            # The theory takes the names that the printer would like to give.
            EQUALITY + "A : type. a : A. h1 : A. 'b : A. f : [A -> A]. fix : (= (f a) a).",
            "[('x : A) -> (= 'x a) -> (= (f (f 'x)) a)]",
        ),
        (
            EQUALITY + "n : type. z : n. s : [n -> n]. big : [n -> prop]. won : prop."
            "all_big : [('a : n) -> (big (s (s 'a)))]. win : [('a : n) -> (big 'a) -> won]."
            "#forward s. #backward all_big. #backward win.",
            "won",
        ),
        (
            EQUALITY + "n : type. z : n. o : n. vec : [n -> type]. nil : (vec z). same : (= z o)."
            "fine : [('k : n) -> (vec 'k) -> n -> prop]. holds : (fine z nil o).",
            "(fine z nil z)",
        ),
    ],
    ids=["assumptions", "existentials", "leibniz", "taken-names", "construct", "families"],
)
def test_theories_of_other_shapes(theory_from, source, statement):
    theory = theory_from(source)
    result = prove(theory, statement, nodes=5000)
    assert (result.status, result.error) == ("proved", None)
    conjectures = list(new_conjectures(theory, None, 40, seed=0))
    agent = Agent.create(theory, ["hard"], Shape(1, 2, 32), seed=0)
    results = search(theory, conjectures, SearchSettings(expansions=40), agent)
    assert conjectures
    assert [result.error for result in results if result.error] == []


def hindsight_of(theory, statement):
    [result] = search(theory, [statement], SearchSettings(expansions=300, max_hindsight=50), None)
    assert result.status == "unknown"
    return {proof.statement for proof in result.hindsight}


def test_hindsight_closes_a_subgoal_over_only_what_it_uses(theory_from):
    predicates = "".join(f"{name} : [t -> prop]. " for name in "pqrsu")
    rules = "pq : [(p 'x) -> (q 'x)]. qr : [(q 'x) -> (r 'x)]. rsu : [(r 'x) -> (s 'x) -> (u 'x)]."
    theory = theory_from(f"t : type. {predicates} {rules} ss : [(s 'x) -> (s 'y)].")
    found = hindsight_of(theory, "[('y : t) -> ('x : t) -> (q 'y) -> (p 'x) -> (u 'x)]")
    assert found == {"[('a : t) -> (p 'a) -> (r 'a)]"}


def test_hindsight_keeps_shown_facts(theory_from):
    source = "a : prop. b : prop. c : prop. d : prop. ab : [a -> b]. bc : [b -> c]."
    assert hindsight_of(theory_from(source + " #forward ab. #forward bc."), "[a -> d]") == {
        "[a -> c]"
    }


def test_hindsight_keeps_chains_of_rewrites(theory_from):
    source = "t : type. a : t. b : t. c : t. d : t. f : [t -> t]. ab : (= a b). bc : (= b c)."
    assert hindsight_of(theory_from(EQUALITY + source), "(= (f a) d)") in ({"(= a c)"}, {"(= c a)"})


def test_a_state_with_too_many_moves_is_counted():
    settings = SearchSettings(expansions=20, max_moves=3)
    [result] = search(Theory.load("groups"), ["[('a : G) -> (= 'a id)]"], settings, None)
    assert 0 < result.capped <= result.expansions


def test_the_cap_keeps_a_rewrite_that_closes_the_goal_by_growing_it():
    statement = "[('a : G) -> ('b : G) -> (= (op id 'a) (op id 'b)) -> (= 'a (op id 'b))]"
    settings = SearchSettings(expansions=4, max_moves=1)
    [result] = search(Theory.load("groups"), [statement], settings, None)
    assert result.found and result.capped


def test_a_uniform_result_does_not_depend_on_its_company():
    theory, settings = Theory.load("nat-mul"), SearchSettings(expansions=200, seed=4)
    hard = theory.canonical("(= (* (* 'a 'b) 'c) (* 'b (* 'c 'a)))")
    [alone] = search(theory, [hard], settings, None)
    _, second = search(theory, [ZERO_ADD, hard], settings, None)
    assert alone.hindsight == second.hindsight != [] and alone.subgoals == second.subgoals


def test_hindsight_keeps_inductions_and_no_step_of_one():
    theory, settings = Theory.load("nat-mul"), SearchSettings(expansions=200, max_hindsight=50)
    [result] = search(theory, [theory.canonical("(= (* 'a 'b) (* 'b 'a))")], settings, None)
    found = theory.statements(proof.statement for proof in result.hindsight)
    assert theory.canonical("(= (* z 'a) z)") in [each.text for each in found]
    assert not any(each.hypotheses for each in found)


def test_a_deep_numeral_is_searched():
    numeral = "(s " * 2000 + "z" + ")" * 2000
    assert prove(Theory.load("nat-add"), f"(= (+ {numeral} z) {numeral})").status == "proved"


def test_conjectures_run_short_without_hanging(theory_from):
    theory = theory_from("rain : prop.")
    found = list(new_conjectures(theory, None, 50, seed=0, max_tokens=3))
    assert sorted(found) == ["[rain -> rain]", "rain"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"nodes": 0}, "nodes"), ({"timeout": -1}, "timeout"), ({"seed": -1}, "seed")],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        prove(Theory.load("nat-add"), "(= z z)", **options)
