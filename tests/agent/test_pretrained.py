"""The shipped agent."""

import re
from pathlib import Path

import pytest
from conftest import TINY_RUN, cold_lemmata

from lemmata import Agent, InputError, Run, Theory, prove
from lemmata.agent.shipped import PRETRAINED_FILE
from lemmata.aim.campaign import Campaign, Goal
from lemmata.aim.settings import Plan
from lemmata.logic.scripts import renamed_text
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import declarations, shipped_theories
from lemmata.loop.preparation import prepare
from lemmata.run.config.compose import compose_job

ROOT = Path(__file__).parents[2]
LATTICES, COMPILER = ROOT / "benchmarks/held_out/lattices.p", ROOT / "examples/problems/compiler.p"


@pytest.fixture(scope="module")
def agent():
    return Agent.load("pretrained")


def expansions(theory, statements, agent):
    results = [prove(theory, text, agent=agent, nodes=60, refute=False) for text in statements]
    return [result.expansions if result.found else None for result in results]


def test_it_is_small_and_its_config_names_only_shipped_and_generated_theories():
    assert PRETRAINED_FILE.stat().st_size <= 5_000_000
    config = compose_job("bootstrap_pretrain", [], None, None, False).config
    generated = re.findall(r"lemmata generate (\S+)", (ROOT / "Makefile").read_text())
    assert set(config.theories) == {*shipped_theories(), *generated}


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


@pytest.mark.parametrize("name", ["groups", "lists", "propositional-logic"])
def test_its_lemmas_follow_a_renaming(agent, theory_from, name):
    theory = Theory.load(name)
    names = {each.name: f"other{place}" for place, each in enumerate(declarations(theory))}
    names.pop("=", None)
    other = theory_from(renamed_text(theory.source, names))
    expected = [renamed_text(each.statement, names) for each in agent.lemmas_for(theory)]
    assert expected and [each.statement for each in agent.lemmas_for(other)] == expected


def test_a_shelved_lemma_whose_proof_does_not_check_is_left_out(agent):
    groups, damaged = Theory.load("groups"), Agent.from_bytes(agent.to_bytes(), "copy")
    false = groups.canonical("(= 'a id)")
    for shelf in damaged.shelves:
        shelf.lemmas[-1].statement = false
    statements = [each.statement for each in damaged.lemmas_for(groups)]
    assert statements and false not in statements


def test_a_folder_of_that_name_is_the_users_once_it_has_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pretrained").mkdir()
    assert Agent.load("pretrained").shelves
    Agent.create(Theory.load("groups"), [], None, 0).save("pretrained/0.pt")
    assert Agent.load("pretrained").theory.name == "groups"


def test_its_name_is_no_agent():
    with pytest.raises(InputError, match=r"Agent.load\('pretrained'\)"):
        prove(Theory.load("groups"), "(= id id)", agent="pretrained")


@pytest.mark.parametrize(
    ("file", "text", "theory"),
    [
        ("LOUD.SMT2", (ROOT / "examples/problems/flatten.smt2").read_text(), "LOUD"),
        ("statements.p", "same. [('a : prop) -> 'a -> 'a]", "propositional-logic"),
    ],
)
def test_goals_bring_their_own_theory_if_they_have_one(tmp_path, file, text, theory):
    (tmp_path / file).write_text(text)
    given = ["agent_path=pretrained", f"goals={tmp_path / file}"]
    inputs = prepare(compose_job("bootstrap", given, None, tmp_path / "run", False)).inputs
    assert inputs.theory["name"] == theory and inputs.goals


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
