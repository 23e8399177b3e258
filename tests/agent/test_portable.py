"""The network that knows no symbol's name."""

import re

import pytest
import torch

from lemmata import Agent, InputError, Theory, prove
from lemmata._peano import collate
from lemmata.agent.batch import Batch
from lemmata.agent.examples import Example
from lemmata.agent.settings import Shape
from lemmata.agent.subject import Symbols
from lemmata.agent.training import Trainer
from lemmata.logic.lemmas import Lemma
from lemmata.logic.scripts import script_text
from lemmata.plugins import PortableNetwork
from lemmata.posing.sampling import sample
from lemmata.prover.settings import Tuning

SHAPE = Shape(1, 2, 32, "portable")
NUMBERS = "data nat { z. s nat. }\n"
ADD = "function add : [nat -> nat -> nat] { (add z 'b) = 'b. (add (s 'a) 'b) = (s (add 'a 'b)). }\n"
DROP = "function drop : [nat -> nat -> nat] { (drop z 'b) = z. (drop (s 'a) 'b) = (drop 'a 'b). }\n"
COMMUTES = "(= (add 'a 'b) (add 'b 'a))"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "theory.p").write_text(text)
        return Theory.load(tmp_path / "theory.p")

    return load


def renamed(text):
    names = {"nat": "zahl", "z": "null", "s": "nach", "add": "plus", "drop": "aus"}
    return re.sub(r"(?<!')\b\w+\b", lambda word: names.get(word[0], word[0]), text)


def test_names_change_nothing(load):
    plain, other = load(NUMBERS + ADD + DROP), load(renamed(NUMBERS + ADD + DROP))
    agent = Agent.from_bytes(Agent.create(Theory.load("groups"), ["hard"], SHAPE, 0).to_bytes(), "")
    samples = sample(plain, agent, 30, seed=0)
    assert list(map(renamed, samples)) == sample(other, agent, 30, seed=0)
    first, second = (
        prove(plain, COMMUTES, agent=agent),
        prove(other, renamed(COMMUTES), agent=agent),
    )
    assert (first.expansions, first.found.logprob) == (second.expansions, second.found.logprob)
    assert first.found.logprob < 0


def test_it_runs_as_it_is_trained(load):
    theory = load(NUMBERS + ADD + DROP)
    network, engine = Agent.create(theory, [], SHAPE, 0).network.cpu(), theory.engine
    state = f"|- {theory.canonical(COMMUTES)}"
    sequences = engine.encode_lessons([(state, None)], Tuning().to_json())
    sequences += engine.encode_conjectures([(0, COMMUTES)], 48)
    batch, rules = Batch.of(collate(sequences), torch.device("cpu")), engine.encode_rules()
    plain = network.for_theory(engine)
    run = plain(batch, plain.encode_rules(rules))
    torch.testing.assert_close(network.read(batch, rules, Symbols.of(engine), None), run)
    relabelled = network.read(batch, rules, Symbols.of(engine), 1)
    assert not torch.allclose(relabelled.move_logits, run.move_logits)


def test_it_tells_functions_apart_by_their_equations(load):
    """Both have the same type and traits, and they change places in the new theory."""
    theory, swapped = load(NUMBERS + ADD + DROP), load(NUMBERS + DROP + ADD)
    agent, law = Agent.create(theory, ["hard"], SHAPE, 0), theory.canonical("(= (add 'a z) 'a)")
    options = {"lr": 0.01, "batch_tokens": 1, "replay_size": 1, "precision": "fp32"}
    trainer = Trainer(agent.network, theory.engine, **options)
    trainer.remember(map(Example, theory.engine.encode_conjectures([(0, law)], 48)))
    list(trainer.train(120, 0))
    assert sample(swapped, agent, 20, seed=0, precision="fp32").count(law) > 16


@pytest.mark.parametrize("shape", [SHAPE, None])
def test_lemmas_that_still_check_go_along(load, shape):
    theory = load(NUMBERS + ADD + DROP)
    agent = Agent.create(theory, ["hard"], shape, 0)
    for name, text in [("adds", "(= (add 'a z) 'a)"), ("drops", "(= (drop 'a 'b) z)")]:
        proof = prove(theory, text).found
        agent.lemmas.append(Lemma(name, proof.statement, proof.script, proof.rules, 1, 0))
    grown = load(NUMBERS + ADD + DROP + "function two : [nat -> nat] { (two 'a) = (add 'a 'a). }")
    changed = load(NUMBERS + ADD + DROP.replace("= z.", "= 'b."))
    taken = load(NUMBERS + ADD + DROP + "theorem adds : (= z z) { }")
    kept = [
        [each.name for each in agent.lemmas_for(it)]
        for it in (grown, changed, taken, Theory.load("groups"))
    ]
    assert kept == [["adds", "drops"], ["adds"], ["drops"], []]
    agent.trained_on = {agent.lemmas[0].statement}
    assert agent.count_trained_on(["(= (add 'b z) 'b)", "(= (two z) z)"], grown) == 1
    assert prove(changed, "(= (drop 'a 'b) z)", agent=agent, refute=False, nodes=20).found is None
    with pytest.raises(InputError, match="belongs to another theory"):
        prove(grown, COMMUTES, agent=Agent.create(theory, ["hard"], Shape(1, 2, 32), 0))


def test_a_lemma_is_dropped_when_a_theorem_that_it_cites_is_edited(load):
    sources = [
        f"{Theory.load('groups').source}theorem helper : {text} {{\n{script}}}"
        for text in ("(= (inv id) id)", "(= id id)")
        for script in [script_text(prove(Theory.load("groups"), text).found.script)]
    ]
    agent = Agent.create(load(sources[0]), ["hard"], SHAPE, 0)
    script = ["show (= (inv id) id) by helper."]
    agent.lemmas.append(Lemma("cites", "(= (inv id) id)", script, ["helper"], 1, 0))
    assert agent.lemmas_for(load(sources[0] + "/* the same */")) == agent.lemmas
    assert agent.lemmas_for(load(sources[1])) == []


def test_a_subclass_keeps_its_layers_in_every_theory():
    class Skip(torch.nn.Module):
        def forward(self, x, attend):
            return x

    class Mine(PortableNetwork):
        def block(self, width, heads):
            return Skip()

    agent = Agent(Theory.load("groups"), ["hard"], Mine(Theory.load("groups").engine, SHAPE, 0))
    assert prove(Theory.load("nat-add"), "(= (+ z 'a) 'a)", agent=agent).found
