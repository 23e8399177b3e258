"""The shipped agent."""

import re
from pathlib import Path

import pytest
from conftest import TINY_RUN, cold_lemmata

from lemmata import Agent, Run, Theory, prove
from lemmata.agent.shipped import PRETRAINED_FILE
from lemmata.aim.campaign import Campaign, Goal
from lemmata.aim.settings import Plan
from lemmata.logic.statement_files import read_statements

ROOT = Path(__file__).parents[2]
LATTICES, COMPILER = ROOT / "benchmarks/held_out/lattices.p", ROOT / "examples/problems/compiler.p"


@pytest.fixture(scope="module")
def agent():
    return Agent.load("pretrained")


def expansions(theory, statements, agent):
    results = [prove(theory, text, agent=agent, nodes=60, refute=False) for text in statements]
    return [result.expansions if result.found else None for result in results]


def test_it_is_small_and_was_trained_on_no_given_statement(agent):
    assert PRETRAINED_FILE.stat().st_size <= 5_000_000
    assert agent.is_portable() and not agent.lemmas and not agent.trained_on


def test_it_beats_no_network_in_a_theory_that_it_never_saw_whatever_the_names(agent, theory_from):
    def renamed(text):
        return re.sub(r"join|meet", lambda word: {"join": "b", "meet": "z"}[word[0]], text)

    theory = Theory.load(LATTICES)
    statements = [each.text for each in read_statements(LATTICES.with_suffix(".txt"), theory)]
    aided = expansions(theory, statements, agent)
    assert aided.count(None) < expansions(theory, statements, None).count(None)
    assert aided == expansions(theory_from(renamed(theory.source)), map(renamed, statements), agent)


def test_it_has_lemmas_for_a_shipped_theory_and_for_one_that_extends_it(agent, theory_from):
    groups = Theory.load("groups")
    lemmas = agent.lemmas_for(groups)
    assert lemmas and lemmas != agent.lemmas_for(Theory.load("groups-general"))
    assert agent.lemmas_for(theory_from(groups.source + "\nsquare : [G -> G].")) == lemmas
    assert not agent.lemmas_for(Theory.load(LATTICES))


def test_a_shelved_lemma_whose_proof_does_not_check_is_left_out(agent):
    groups, damaged = Theory.load("groups"), Agent.from_bytes(agent.to_bytes(), "copy")
    false = groups.canonical("(= 'a id)")
    for shelf in damaged.shelves:
        shelf.lemmas[-1].statement = false
    statements = [each.statement for each in damaged.lemmas_for(groups)]
    assert statements and false not in statements


def test_a_checkpoint_of_that_name_is_the_users(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Agent.create(Theory.load("groups"), [], None, 0).save("pretrained")
    assert Agent.load("pretrained").theory.name == "groups"


@pytest.mark.parametrize(("seconds", "joins"), [(60, True), (1, False)])
def test_it_joins_a_campaign_in_its_round_unless_the_time_is_nearly_up(seconds, joins):
    theory, plan = Theory.load(COMPILER), Plan(pretrained=True, pretrained_round=1)
    goal = Goal("goal", theory.canonical(theory.goals[0].text))
    campaign = Campaign(theory, [goal], lambda: seconds, plan=plan)
    campaign.play_round()
    assert campaign.effort.agent is None
    campaign.play_round()
    assert (campaign.effort.agent is not None) == joins


def test_solve_imports_no_torch_for_an_easy_goal(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    finished = cold_lemmata("solve", str(COMPILER), "--agent", "pretrained")
    assert "proved 1 of 1" in finished.stdout
    assert "lemmata.aim" in finished.stderr and "torch" not in finished.stderr


@pytest.mark.slow
def test_a_run_goes_on_from_it_in_the_theory_of_its_goals(agent, tmp_path):
    given = [each for each in TINY_RUN if not each.startswith(("agent.policy.n_", "iterations="))]
    run = Run(
        *given, "iterations=1", "agent_path=pretrained", f"goals={COMPILER}", directory=tmp_path
    )
    list(run)
    first, last = (Agent.load(tmp_path / f"{number}.pt") for number in (0, 1))
    assert last.theory.name == "compiler" and last.lemmas and not last.shelves
    heads = [each.network.move_head.weight for each in (agent, first, last)]
    assert heads[0].equal(heads[1]) and not heads[0].equal(heads[2])
