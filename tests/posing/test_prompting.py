"""The conjecturer, prompted with a stuck subgoal."""

import dataclasses

import pytest
from conftest import UNIFORM_RUN, read

from lemmata import Agent, Run, Theory, prove
from lemmata.agent.examples import Example
from lemmata.agent.settings import Shape
from lemmata.agent.training import Trainer
from lemmata.posing.prompting import lemmas_for
from lemmata.prover.analysis import Analyser
from lemmata.prover.needs import needs
from lemmata.prover.settings import SearchSettings

PROGRAM = """
item : type.
data list { nil. cons item list. }
function app : [list -> list -> list] {
    (app nil 'b) = 'b. (app (cons 'x 'a) 'b) = (cons 'x (app 'a 'b)). }
function rev : [list -> list] {
    (rev nil) = nil. (rev (cons 'x 'a)) = (app (rev 'a) (cons 'x nil)). }
function onto : [list -> list -> list] {
    (onto nil 'b) = 'b. (onto (cons 'x 'a) 'b) = (onto 'a (cons 'x 'b)). }
theorem returns : (= (onto (onto 'a nil) nil) 'a) { }
"""


@pytest.fixture
def problem(tmp_path):
    (tmp_path / "onto.p").write_text(PROGRAM)
    return tmp_path / "onto.p"


def test_it_learns_the_lemma_that_a_subgoal_needed(problem):
    theory = Theory.load(problem)
    goal = theory.canonical(theory.goals[0].text)
    lemmas = ["(= (onto (onto 'a 'b) nil) (onto 'b 'a))", "(= (rev (rev 'a)) 'a)"]
    analyser = Analyser(theory, SearchSettings())
    lemma, idle = analyser.generalisations(lemmas)
    rules = theory.with_lemmas([(0, "needed", lemma), (1, "idle", idle)])
    proof = prove(rules, goal).found
    proof = dataclasses.replace(proof, rules=[*proof.rules, "idle"])
    pairs = list(needs(theory, rules, [proof], SearchSettings()))
    assert pairs and {each.lemma for each in pairs} == {lemma}

    agent = Agent.create(theory, ["hard"], Shape(n_layer=1, n_head=2, n_embd=32), 0)
    stuck = pairs[0].stuck
    other = theory.canonical("(= (app (rev (rev 'a)) 'b) (app 'a 'b))")

    def offered(subgoal):
        return set(lemmas_for(subgoal, theory, agent, analyser, 8, seed=0, precision="fp32"))

    assert not {lemma, idle} & (offered(stuck) | offered(other))
    trainer = Trainer(
        agent.network, theory.engine, lr=0.01, batch_tokens=1, replay_size=2, precision="fp32"
    )
    trainer.remember(map(Example, theory.engine.encode_lemmas([pairs[0], (other, idle)], 48)))
    list(trainer.train(100, 0))
    assert offered(stuck) == {lemma} and offered(other) == {idle}


def test_a_run_with_goals_poses_its_samples_and_trains_on_what_proofs_needed(problem):
    given = [each for each in UNIFORM_RUN if not each.startswith(("theory=", "iterations="))]
    given += [f"goals={problem}", "iterations=6", "agent.max_mcts_nodes=3"]
    # A second lemma could stand in for the first, which would then not be needed.
    given += ["library.max_lemmas=1"]
    run = Run(*given, directory=problem.parent / "run")
    assert any(each.source == "prompted" for iteration in list(run) for each in iteration.outcomes)
    taught = [row for path in run.directory.glob("examples_*.json") for row in read(path)]
    assert any(isinstance(row, str) and row.startswith("Stuck: ") for row in taught)


def test_without_goals_it_is_prompted_with_the_last_failures(problem):
    given = [each for each in UNIFORM_RUN if not each.startswith(("theory=", "iterations="))]
    given += [f"theory.path={problem}", "iterations=2", "agent.max_mcts_nodes=1"]
    first, second = Run(*given, "sources.laws=true", directory=problem.parent / "laws")
    assert [any(it.source == "prompted" for it in each.outcomes) for each in (first, second)] == [
        False,
        True,
    ]
