"""Each training signal teaches what it should."""

import numpy as np
import pytest
import torch
from conftest import taught

from lemmata import Agent, Theory, prove
from lemmata._peano import collate
from lemmata.agent.examples import Example
from lemmata.agent.settings import Shape
from lemmata.agent.training import Trainer
from lemmata.posing.sampling import sample
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

SETTINGS = SearchSettings().to_json()
LABELS = ["hard", "easy", "fail"]
ZERO_ADD = "[('a : nat) -> (= (+ z 'a) 'a)]"


def trained(theory, examples, steps=120, precision="fp32"):
    agent = Agent.create(theory, LABELS, Shape(2, 2, 32), seed=0)
    trainer = Trainer(
        agent.network, theory.engine, lr=5e-3, batch_tokens=512, replay_size=99, precision=precision
    )
    trainer.remember(examples)
    assert len(list(trainer.train(steps, seed=0))) == steps
    return agent


def lesson_examples(theory, lessons):
    steps = [(lesson.state, lesson.action) for lesson in lessons]
    encoded = zip(theory.engine.encode_lessons(steps, SETTINGS), lessons, strict=True)
    return [Example(state, lesson.value) for state, lesson in encoded if state]


def target_probabilities(agent, states):
    return np.exp(agent.judge(agent.theory, "fp32").target_logprobs(states))


def test_the_policy_learns_a_proof_and_search_follows_it():
    theory = Theory.load("groups")
    statement = "[('a : G) -> ('b : G) -> (= (op (inv 'a) (op 'a 'b)) 'b)]"
    blind = prove(theory, statement, nodes=20_000)
    examples = lesson_examples(theory, taught(theory, blind).found.lessons)
    states = [example.sequence for example in examples]
    assert max(target_probabilities(trained(theory, examples, steps=0), states)) < 0.2
    agent = trained(theory, examples)
    assert min(target_probabilities(agent, states)) > 0.9
    guided = prove(theory, statement, agent=agent)
    assert guided.expansions < blind.expansions / 3
    assert guided.found.logprob > -0.3 > blind.found.logprob


@pytest.mark.parametrize(
    ("name", "lessons"),
    [
        (
            "propositional-logic",  # The states differ only in the goal, the moves only in a term.
            [
                ("A : prop, B : prop |- (and A B)", "show em => (or A (not A))"),
                ("A : prop, B : prop |- (and B A)", "show em => (or B (not B))"),
                ("A : prop, B : prop |- (or A B)", "show em => (or (or A B) (not (or A B)))"),
                ("A : prop, B : prop |- (iff A B)", "show em => (or false (not false))"),
            ],
        ),
        (
            "nat-add",  # The moves differ only in the position, or in the variable of an induction.
            [
                ("a : nat |- (= (+ a a) z)", "suffices +_z => (= (+ (+ a z) a) z)"),
                ("a : nat |- (= (+ a a) (s z))", "suffices +_z => (= (+ a (+ a z)) (s z))"),
                (
                    "|- [('a : nat) -> ('b : nat) -> (= 'a 'b)]",
                    "apply nat_ind => [('a : nat) -> (= 'a z)], "
                    "[('b : nat) -> [('a : nat) -> (= 'a 'b)] -> ('a : nat) -> (= 'a (s 'b))]",
                ),
            ],
        ),
    ],
)
def test_similar_moves_and_states_are_learnable_apart(name, lessons):
    theory = Theory.load(name)
    states = theory.engine.encode_lessons(lessons, SETTINGS)
    agent = trained(theory, [Example(state, 1.0) for state in states], steps=200)
    assert min(target_probabilities(agent, states)) > 0.9


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_the_value_separates_solved_states_from_dead_ones(theory_from, precision):
    atoms = "".join(f"{atom} : prop. " for atom in "abcdefgh")
    edges = ["ba", "ca", "db", "hb", "fe", "ge"]
    rules = "".join(f"r{p}{q} : [{p} -> {q}]. #backward r{p}{q}. " for p, q in edges)
    theory = theory_from(atoms + rules)
    results = search(
        theory, ["[d -> a]", "[d -> e]", "[h -> a]", "[g -> a]"], SearchSettings(), None
    )
    assert [result.stop for result in results] == ["proved", "exhausted"] * 2
    examples = lesson_examples(
        theory, [lesson for r in results for lesson in taught(theory, r).lessons]
    )
    agent = trained(theory, examples, precision=precision)

    states = [(state, None) for state in ("x : d |- a", "x : h |- a", "x : d |- e", "x : g |- a")]
    batch = collate(theory.engine.encode_lessons(states, SETTINGS))
    values = agent.judge(theory, precision)(batch).values
    assert min(values[:2]) > 0.8 and max(values[2:]) < 0.1


def test_samples_follow_their_difficulty_label():
    theory = Theory.load("nat-mul")
    shown = {
        "hard": ["[('a : nat) -> (= (* z 'a) z)]", "[('a : nat) -> (= (* (s z) 'a) 'a)]"],
        "easy": ["[('a : nat) -> (= (+ 'a z) 'a)]", "(= (+ z z) z)"],
        "fail": ["(= (s z) z)"],
    }
    labelled = [(LABELS.index(name), each) for name, group in shown.items() for each in group]
    encoded = theory.engine.encode_conjectures(labelled, 48)
    agent = trained(theory, [Example(each) for each in encoded], steps=200)
    for name, group in shown.items():
        samples = sample(theory, agent, 200, seed=1, label=LABELS.index(name))
        assert sum(each in group for each in samples) > 160
        assert set(group) <= set(samples)


def test_a_state_is_judged_alike_in_any_batch():
    theory = Theory.load("nat-add")
    judge = trained(theory, [], steps=0).judge(theory, "fp32")
    goals = [f"|- (= {'(s ' * depth}z{')' * depth} z)" for depth in (1, 300, 20, 2, 70, 400)]
    states = theory.engine.encode_lessons([(goal, None) for goal in goals], SETTINGS)
    together, alone = judge(collate(states)), [judge(collate([state])) for state in states]
    assert together.values == pytest.approx(np.concatenate([a.values for a in alone]), abs=1e-5)
    assert together.logits == pytest.approx(np.concatenate([a.logits for a in alone]), abs=1e-5)


def test_a_long_state_loses_old_context_and_never_the_goal():
    theory = Theory.load("nat-add")
    facts = ", ".join(f"h{n} : (= a {'(s ' * n}a{')' * n})" for n in range(1, 40))
    goal = "(= z " + "(s " * 500 + "z" + ")" * 501
    texts = [f"a : nat, {facts} |- (= z a)", f"a : nat, {facts} |- {goal}"]
    short, long = theory.engine.encode_lessons([(text, None) for text in texts], SETTINGS)
    assert 100 < short.token_count < 300
    assert long.token_count == 503


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_the_agent_trains_and_searches_on_a_gpu(tmp_path):
    theory, statement = Theory.load("nat-add"), "[('a : nat) -> (= (+ z 'a) 'a)]"
    examples = lesson_examples(theory, taught(theory, prove(theory, statement)).found.lessons)
    agent = trained(theory, examples, precision="bf16")
    assert all(parameter.is_cuda for parameter in agent.network.parameters())
    assert prove(theory, statement, agent=agent, nodes=50).status == "proved"
    assert len(sample(theory, agent, 8, seed=0, precision="bf16")) == 8
    agent.save(tmp_path / "0.pt")
    stored = torch.load(tmp_path / "0.pt", weights_only=True)["weights"]
    assert not any(tensor.is_cuda for tensor in stored.values())


def test_weights_and_moments_from_before_a_new_move_load_and_train_on():
    theory = Theory.load("nat-add")
    examples = lesson_examples(theory, taught(theory, prove(theory, ZERO_ADD)).found.lessons)

    def trainer_of(network):
        options = {"lr": 5e-3, "batch_tokens": 512, "replay_size": 99, "precision": "fp32"}
        trainer = Trainer(network, theory.engine, **options)
        trainer.remember(examples)
        return trainer

    old, new = (Agent.create(theory, LABELS, Shape(1, 2, 8), seed).network for seed in (0, 1))
    rows = len(old.traits.weight)
    old.traits.weight = torch.nn.Parameter(old.traits.weight[: rows - 1].detach())
    earlier = trainer_of(old)
    list(earlier.train(1, seed=0))
    new.load_weights(old.state_dict())
    assert (
        torch.equal(new.traits.weight[:-1], old.traits.weight) and not new.traits.weight[-1].any()
    )
    later = trainer_of(new)
    later.restore_optimiser(earlier.optimiser_bytes())
    list(earlier.train(1, seed=1)), list(later.train(1, seed=1))
    assert torch.allclose(new.traits.weight[:-1], old.traits.weight)
