"""The Peano backend against the checker and against search."""

import random
import subprocess
import sys

import pytest
from cases import PEANO, PEANO_THEORY, assert_accepted_cold, file_of, run
from conftest import ROOT

from lemmata import Agent, InputError, Theory, prove
from lemmata._peano import check_file
from lemmata.agent.settings import Shape
from lemmata.envs import Action, Problem, ProofEnv, list_theorems, rank_moves
from lemmata.logic.scripts import script_text
from lemmata.posing.sampling import new_conjectures

CONFORMANCE = ROOT / "tests" / "conformance"
ZERO_ADD = "[('a : nat) -> (= (+ z 'a) 'a)]"


def replays(theorem):
    try:
        env = ProofEnv(theorem.problem)
    except InputError:
        return None
    return env if run(env, " ".join(theorem.tactics)).info.progress == "Done" else None


def test_scripts_replay_if_they_check(tmp_path):
    count = 0
    for path in sorted(CONFORMANCE.glob("accept/*.p")):
        for theorem in list_theorems(path):
            env = replays(theorem)
            assert env, (path, theorem.name)
            assert_accepted_cold(PEANO, env.dump_proof(), tmp_path)
            count += 1
    assert count > 50


def test_scripts_do_not_replay_if_they_fail():
    count = 0
    for path in sorted(CONFORMANCE.glob("reject/*.p")):
        verdicts, errors = check_file(path)
        names = [name for name, _ in verdicts]
        if not errors and len(set(names)) == len(names):
            for theorem in list_theorems(path):
                if dict(verdicts)[theorem.name]:
                    assert not replays(theorem), (path, theorem.name)
                    count += 1
    assert count > 20


def test_every_move_on_offer_is_legal(any_theory, tmp_path):
    choose, taken = random.Random(0).choice, 0
    for statement in new_conjectures(any_theory, None, 25, seed=0):
        env = ProofEnv(Problem.from_statement("peano", statement, theory=any_theory))
        while not env.done and env.state.depth < 8 and (moves := env.moves()):
            for move in moves[:20]:
                twin = env.clone()
                assert not run(twin, move).info.error_message, (statement, env.tactics, move)
                taken += 1
            run(env, choose(moves))
        if env.proved:
            assert_accepted_cold(PEANO, env.dump_proof(), tmp_path)
    assert taken > 200


def test_a_proof_by_search_is_a_tactic():
    theory = Theory.load("nat-mul")
    env = ProofEnv(Problem.from_statement("peano", ZERO_ADD, theory=theory))
    assert run(env, script_text(prove(theory, ZERO_ADD).proof)).info.progress == "Done"


def test_short_steps_stand_for_the_one_move_that_fits():
    env = ProofEnv(Problem.from_statement("peano", ZERO_ADD, theory="nat-mul"))
    assert len(run(env, "apply nat_ind").next_state.goals) == 2
    state = run(env, "apply +_z", "intro", "intro").next_state
    assert [each.name for each in state.goals[0].hypotheses] == ["a", "h1"]
    two = "[('a : nat) -> ('b : nat) -> (= (+ 'a 'b) 'b)]"
    env = ProofEnv(Problem.from_statement("peano", two, theory="nat-mul"))
    assert "2 moves fit" in run(env, "apply nat_ind").info.error_message


def test_big_steps_are_not_listed_and_may_be_typed(tmp_path):
    commutes = "[('a : nat) -> ('b : nat) -> (= (+ 'a 'b) (+ 'b 'a))]"
    env = ProofEnv(Problem.from_statement("peano", commutes, theory="nat-mul"))
    assert [move.split()[0] for move in env.moves()] == ["intro", "apply", "apply"]
    base = "[('a : nat) -> (= 'a (+ z 'a))]"
    step = "[('a : nat) -> ('b : nat) -> (= (+ (s 'a) 'b) (s (+ 'a 'b)))]"
    assert "not stated" in run(env, f"induct on 'b. goal {base} {{ }}").info.error_message
    state = run(env, f"induct on 'b. goal {base} {{ }} goal {step} {{ }}").next_state
    assert len(state.goals) == 2
    assert len(run(env, "induct on 'a").next_state.goals) == 1
    assert run(env, "induct on 'b").info.progress == "Done"
    assert_accepted_cold(PEANO, env.dump_proof(), tmp_path)
    whole = ProofEnv(Problem.from_statement("peano", commutes, theory="nat-mul"))
    blocks = f"induct on 'b. goal {base} {{ induct on 'a. }} goal {step} {{ induct on 'b. }}"
    assert run(whole, blocks).info.progress == "Done"


def test_moves_never_need_a_hidden_name():
    statement = "[('p : prop) -> ('q : prop) -> 'p -> ['p -> 'q] -> (and 'q 'q)]"
    env = ProofEnv(Problem.from_statement("peano", statement, theory="propositional-logic"))
    run(env, "intro p : prop. intro q : prop. intro h : p. intro f : [p -> q].")
    assert any("by f" in move for move in env.moves())
    run(env, "show f : (or p (not p)) by em.")
    assert env.moves() and all(not run(env.clone(), m).info.error_message for m in env.moves())


def test_unfinished_theorems_are_neither_visible_nor_dumped(tmp_path):
    text = "theorem wrong : (= z (s z)) { }\n/* { */ lemma t : (= z z) { /* } */ }"
    path = file_of(PEANO, tmp_path, PEANO_THEORY + text)
    env = ProofEnv(Problem.from_file(path, "t"))
    assert run(env, "show (= z (s z)) by wrong").info.progress == "Failed"
    assert run(env, *env.moves()).done
    assert_accepted_cold(PEANO, env.dump_proof(), tmp_path)


def test_an_agent_ranks_the_moves():
    theory = Theory.load("nat-mul")
    agent = Agent.create(theory, ["hard"], Shape(n_layer=1, n_head=2, n_embd=32), seed=0)
    env = ProofEnv(Problem.from_statement("peano", ZERO_ADD, theory=theory))
    run(env, "apply nat_ind")
    assert "+_z" in rank_moves(agent, env)[0][0]
    env.step(Action.run_tactic("apply +_z", "intro", "intro"))
    moves, shares = zip(*rank_moves(agent, env), strict=True)
    assert sorted(moves) == sorted(env.moves())
    assert sum(shares) == pytest.approx(1) and list(shares) == sorted(shares, reverse=True)


@pytest.mark.slow
def test_the_example_plays(finished_run):
    command = [sys.executable, ROOT / "examples/play_peano.py", finished_run[0], "--steps", "12"]
    played = subprocess.check_output(command, text=True).splitlines()
    assert [line.split()[0] for line in played] == ["trained:", "untrained:"]
    assert all(int(line.split()[1]) > 0 for line in played)
