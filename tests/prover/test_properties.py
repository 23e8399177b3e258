"""Seeded properties of the grammar, the printer and search, on every theory."""

import pytest
from conftest import taught
from evaluator import MODELS, SORTS, is_true, parse, sort_of

from lemmata import Agent, Theory
from lemmata._peano import check_file
from lemmata.agent.settings import Shape
from lemmata.logic.scripts import Theorem, peano_file
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import shipped_theories
from lemmata.posing.sampling import USUAL_MAX_TOKENS, new_conjectures, sample
from lemmata.prover.results import proofs_of
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings


def fresh_agent(theory):
    return Agent.create(theory, ["hard"], Shape(1, 2, 32), seed=1)


def erratic_agent(theory):
    """Its large logits drown the grammar's priors, and reach the corners that those avoid."""
    agent = fresh_agent(theory)
    agent.network.choice_head.weight.data *= 200
    return agent


def statement_sets(theory):
    return [each.text for path in theory.statement_sets for each in read_statements(path, theory)]


@pytest.mark.parametrize("max_tokens", [3, 9, USUAL_MAX_TOKENS, 150])
@pytest.mark.parametrize("make_agent", [lambda _: None, erratic_agent], ids=["priors", "erratic"])
def test_every_sample_is_a_closed_well_typed_proposition(any_theory, make_agent, max_tokens):
    samples = sample(any_theory, make_agent(any_theory), 150, seed=7, max_tokens=max_tokens)
    assert len(samples) == 150
    for statement in samples:
        assert sort_of(parse(statement), SORTS[any_theory.name]) == "prop"
        assert any_theory.canonical(statement) == statement


def test_samples_keep_to_the_length_limit_and_can_be_trained_on(any_theory):
    samples = sample(any_theory, erratic_agent(any_theory), 300, seed=3, max_tokens=12)
    encoded = any_theory.engine.encode_conjectures([(0, each) for each in samples], 12)
    assert all(each is not None and each.token_count <= 12 for each in encoded)


@pytest.mark.parametrize("name", shipped_theories())
def test_the_grammar_accepts_every_statement_of_the_sets(name):
    theory = Theory.load(name)
    statements = statement_sets(theory)
    encoded = theory.engine.encode_conjectures([(0, s) for s in statements], USUAL_MAX_TOKENS)
    assert len(statements) >= 8
    assert [s for s, each in zip(statements, encoded, strict=True) if each is None] == []
    assert None in theory.engine.encode_conjectures([(0, s) for s in statements], 4)


@pytest.mark.parametrize("name", shipped_theories())
def test_printing_keeps_the_meaning_of_the_sets_and_round_trips(name):
    theory = Theory.load(name)
    for statement in statement_sets(theory):
        printed = theory.canonical(statement)
        assert theory.canonical(printed) == printed
        assert nameless(parse(printed)) == nameless(parse(statement))
        assert is_true(name, printed)


def nameless(tree, bound=()):
    if isinstance(tree, str):
        return bound.index(tree) if tree in bound else tree
    if tree[0] == "forall":
        return ("forall", tree[2], nameless(tree[3], (tree[1], *bound)))
    return tuple(nameless(part, bound) for part in tree)


@pytest.mark.parametrize(("forward_equations", "big_steps"), [(False, True), (True, False)])
@pytest.mark.parametrize("name", MODELS)
def test_no_search_proves_a_false_statement(name, forward_equations, big_steps):
    theory = Theory.load(name)
    conjectures = list(new_conjectures(theory, None, 150, seed=11, max_tokens=16))
    settings = SearchSettings(
        expansions=120, forward_equations=forward_equations, big_steps=big_steps
    )
    results = search(theory, conjectures[:130], settings, None)
    results += search(theory, conjectures[130:], settings, fresh_agent(theory))

    assert [result.error for result in results if result.error] == []
    proved = {proof.statement for result in results for proof in proofs_of(result)}
    assert [statement for statement in proved if not is_true(name, statement)] == []
    # The test means something only if search met false statements and proved true ones.
    assert sum(not is_true(name, statement) for statement in conjectures) >= 30
    assert sum(result.found is not None for result in results) >= 5
    assert sum(len(result.hindsight) for result in results) >= 10


def test_every_printed_proof_checks_in_a_file(any_theory, tmp_path):
    conjectures = list(new_conjectures(any_theory, None, 100, seed=5))
    results = search(any_theory, conjectures, SearchSettings(expansions=150), None)
    assert [result.error for result in results if result.error] == []
    theorems = [
        Theorem("t", p.statement, p.script) for result in results for p in proofs_of(result)
    ]
    (tmp_path / "found.p").write_text(peano_file(any_theory, theorems))
    verdicts, errors = check_file(tmp_path / "found.p")
    assert len(verdicts) == len(theorems) > 10
    assert errors == [error for _, error in verdicts if error] == []


def assert_moves_are_found_again(theory, statements, settings):
    results = [taught(theory, each) for each in search(theory, statements, settings, None)]
    lessons = [lesson for r in results for proof in proofs_of(r) for lesson in proof.lessons]
    lessons += [lesson for result in results for lesson in result.lessons if lesson.action]
    steps = [(lesson.state, lesson.action) for lesson in lessons]
    states = list(filter(None, theory.engine.encode_lessons(steps, settings.to_json())))
    # A few steps use a term that is no longer at hand once their proof is minimised.
    assert sum(state.target is not None for state in states) >= 0.9 * len(states) > 10


def test_the_moves_of_proofs_are_found_again_from_their_text(any_theory):
    conjectures = list(new_conjectures(any_theory, None, 100, seed=2))
    settings = SearchSettings(expansions=150, big_steps=False)
    assert_moves_are_found_again(any_theory, conjectures, settings)


@pytest.mark.parametrize("name", ["nat-mul", "lists"])
def test_so_are_big_steps(name):
    theory = Theory.load(name)
    assert_moves_are_found_again(theory, statement_sets(theory), SearchSettings(expansions=60))
