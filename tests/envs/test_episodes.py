"""What environments and pools do whatever the prover."""

import argparse
import io
import subprocess
import sys
import threading

import pytest
from cases import CASES, PEANO, file_of, parameters, problem_of, require, run
from conftest import cold_lemmata

from lemmata import InputError
from lemmata.cli import repl
from lemmata.envs import (
    Action,
    Goal,
    Problem,
    ProofEnv,
    ProofEnvPool,
    Retrieval,
    Rewards,
    provers,
    register_backend,
    registry,
)


@pytest.fixture
def problem(tmp_path):
    return problem_of(PEANO, tmp_path)


def test_only_the_preset_pays_for_idle_steps(problem):
    assert run(ProofEnv(problem), PEANO.idle).reward == pytest.approx(-0.01)
    env = ProofEnv(problem, rewards=Rewards.itp_interface())
    rewards = [run(env, *tactics).reward for tactics in ([PEANO.idle], [PEANO.wrong], PEANO.proof)]
    assert rewards == pytest.approx([0.19, -0.01, 0.98])


def test_the_step_limit_truncates_but_not_a_proof(problem):
    env = ProofEnv(problem, max_steps=2)
    assert env.info.progress == "Starting"
    steps = [run(env, PEANO.wrong), run(env, PEANO.idle)]
    assert [(step.done, step.info.truncated) for step in steps] == [(False, False), (True, True)]
    with pytest.raises(InputError, match="goals remain"):
        env.dump_proof()
    env.reset()
    run(env, PEANO.idle)
    assert not run(env, *PEANO.proof).info.truncated and env.proved


@pytest.mark.parametrize("case", parameters(CASES))
def test_a_clone_goes_its_own_way(case, tmp_path):
    with ProofEnv(problem_of(require(case), tmp_path)) as env:
        run(env, case.proof[0])
        with env.clone() as twin:
            assert run(twin, *case.proof[1:]).done
        assert not env.done and len(env.history) == 1 and len(twin.history) == 2
        run(env, case.proof[1])
        assert case.proof[1] in env.render() and "hq : q\n⊢" in env.render()


def test_retrieval_options(tmp_path):
    problem = Problem.from_file(file_of(PEANO, tmp_path), "second")

    def retrieved(query="twice eq_symm", **options):
        env = ProofEnv(problem, retrieval=Retrieval(**options))
        return {p.name: p for p in env.step(Action.retrieve(query)).next_state.premises}

    assert {"twice", "first", "eq_symm"} <= set(retrieved())
    assert "eq_symm" not in retrieved(local_only=True)
    assert "twice" not in retrieved(definitions=False)
    assert retrieved()["twice"].body is None
    assert retrieved(print_definitions=True)["twice"].body.startswith("(lambda")
    assert list(retrieved("and_i", limit=1)) == ["and_i"]
    unranked = retrieved(ranked=False, limit=3)
    assert [(name, p.score) for name, p in unranked.items()] == [
        ("=", None),
        ("nat", None),
        ("z", None),
    ]

    env = ProofEnv(problem, retrieval=Retrieval(every_step=True))
    assert (
        env.state.premises
        and run(env, "have (= z (s z)) { }").next_state.premises
        and env.reset().premises
    )


class Counter:
    """A prover whose goal is a number, and whose tactics subtract from it."""

    opened, meeting = [], threading.Barrier(2)

    def __init__(self, memory_mb):
        self.stack = []

    def open(self, problem, timeout):
        self.opened.append(problem.statement)
        self.stack = [int(problem.statement)]
        return (Goal((), problem.statement),)

    def run(self, depth, tactics, timeout):
        if tactics == ("meet",):
            tactics = [self.meeting.wait(60) * 0]
        self.stack[depth + 1 :] = [self.stack[depth] - sum(map(int, tactics))]
        return (Goal((), str(self.stack[-1])),) if self.stack[-1] else ()

    def close(self):
        pass


@pytest.fixture
def counters(monkeypatch):
    # So that the registration is undone afterwards.
    monkeypatch.setitem(provers.SUFFIXES, "counter", None)
    monkeypatch.setitem(registry.FACTORIES, "counter", None)
    register_backend("counter", Counter, suffix=".count")
    Counter.opened.clear()
    return [Problem.from_statement("counter", str(number)) for number in (10, 20, 30)]


def conclusions(states):
    return [state.goals[0].conclusion for state in states]


def test_the_least_recently_used_is_evicted_and_replayed(counters):
    with ProofEnvPool(counters, max_parallel_envs=2) as pool:
        for place in (0, 1, 0, 2, 0, 1):
            pool.step([Action.run_tactic("1")], [place])
        assert Counter.opened == ["10", "20", "30", "20"]
        assert conclusions(pool.get_state([2, 0, 1])) == ["29", "7", "18"]


def test_a_pool_works_in_parallel(counters):
    with ProofEnvPool(counters, max_parallel_envs=2) as pool:
        steps = pool.step([Action.run_tactic("meet")] * 2, [2, 1])
        assert conclusions(step.next_state for step in steps) == ["30", "20"]


def test_adding_and_sub_pools(counters):
    with ProofEnvPool(counters[:1]) as pool:
        assert pool.add(counters[1:]) == [1, 2] and len(pool) == 3
        with pool.sub_pool([2, 0]) as part:
            part.step([Action.run_tactic("30"), Action.run_tactic("1")])
        assert pool.get_done() == [False, False, True]
        assert conclusions(pool.reset([0, 2])) == ["10", "30"]
    with pytest.raises(InputError, match="closed"):
        part.reset()


def test_two_hundred_environments_on_four_provers(problem):
    with ProofEnvPool([problem] * 200, max_parallel_envs=4) as pool:
        assert pool.get_moves([7]) == [["intro A : prop."]]
        for tactic in PEANO.proof:
            pool.step([Action.run_tactic(tactic)] * 200)
        assert all(pool.get_done()) and all(pool.dump_proof())


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        (lambda p: Problem.from_statement("Lean4", "True"), "did you mean `lean`"),
        (lambda p: Problem.from_statement("peano", "x"), "takes a theory"),
        (lambda p: Problem.from_statement("peano", "(= y z)", theory="nat-mul"), "`y` is not"),
        (lambda p: Problem.from_statement("lean", " "), "empty"),
        (lambda p: Problem.from_statement("lean", "True", project="nowhere"), "no project folder"),
        (lambda p: Problem.from_statement("coq", "True", project="/"), "no _CoqProject"),
        (lambda p: Problem.from_file("Nowhere.lean", "t"), "no file Nowhere.lean"),
        (lambda p: Problem.from_file("Demo.thy", "t"), "no known prover"),
        (lambda p: ProofEnv("True"), "expected a Problem"),
        (lambda p: ProofEnv(p, timeout=0), "timeout must be"),
        (lambda p: ProofEnv(p, max_proof_depth=0), "max_proof_depth must be"),
        (lambda p: ProofEnv(p).step("intro"), "expected an Action"),
        (lambda p: Action.run_tactic(["intro"]), "a text of its own"),
        (lambda p: ProofEnvPool([p]).reset([1]), "no environment 1"),
        (lambda p: ProofEnvPool([p]).reset([0, 0]), "twice"),
        (lambda p: ProofEnvPool([p]).step([]), "one action for each"),
    ],
)
def test_mistakes_are_named(mistake, reason, problem):
    with pytest.raises(InputError, match=reason):
        mistake(problem)


@pytest.mark.filterwarnings("error", "ignore:.*Not able to test alternative render modes")
@pytest.mark.parametrize("case", parameters(CASES))
def test_gymnasium(case, tmp_path):
    checker = pytest.importorskip("gymnasium.utils.env_checker", reason='pip install ".[gym]"')
    from lemmata.envs.gym import GymProofEnv

    problems = [
        problem_of(require(case), tmp_path),
        Problem.from_file(file_of(case, tmp_path), "first"),
    ]
    env = GymProofEnv(problems, render_mode="ansi", max_steps=7)
    checker.check_env(env)
    first, _ = env.reset(options={"problem": 0})
    assert "⊢" in first and env.step(case.proof[0])[0] != first == env.step(":undo")[0]
    assert [env.step(tactic)[2:4] for tactic in case.proof][-2:] == [(False, False), (True, False)]
    env.reset()
    assert [env.step("")[2:4] for _ in range(7)][-1] == (False, True)
    env.close()


@pytest.fixture
def run_repl(monkeypatch, capsys):
    """In this process, whose provers are warm. Gives the exit status and the output."""

    def run_repl(*arguments, typed=""):
        parser = argparse.ArgumentParser()
        repl.add_arguments(parser)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return repl.run(parser.parse_args(map(str, arguments))), capsys.readouterr().out

    return run_repl


@pytest.mark.parametrize("case", parameters(CASES))
def test_the_repl(case, tmp_path, run_repl):
    path, output = file_of(require(case), tmp_path), tmp_path / f"Out{case.suffix}"
    lines = ["have (= z (s z)) { }" if case is PEANO else case.idle]
    lines += [":undo", ":undo", ":search first", ":oops", case.citation.format("first")]
    status, printed = run_repl(path, "second", "--output", output, typed="\r\n".join(lines))
    assert status == 0
    for said in ("⊢", "error: no step to take back", "\nfirst : ", "unknown command", "Proved"):
        assert said in printed
    assert case.citation.format("first") in output.read_text()


def test_the_repl_lists_theorems_and_moves_and_gives_up(tmp_path, run_repl):
    path = file_of(PEANO, tmp_path)
    assert run_repl(path) == (0, "first\nsecond\nthird\n")
    assert run_repl(path, "first")[0] == 1
    finished = cold_lemmata("repl", path, "first", input=":moves\n1\n")
    assert finished.returncode == 0 and "1  intro a : nat." in finished.stdout


@pytest.mark.slow
def test_environments_import_no_torch_and_name_a_missing_extra():
    script = """
import sys
sys.modules["ray"] = sys.modules["torch"] = None
import lemmata.cli.repl
from lemmata import InputError, envs
env = envs.ProofEnv(envs.Problem.from_statement("peano", "(= z z)", theory="nat-mul"))
assert env.step(envs.Action.retrieve()).next_state.premises
try:
    envs.ProofEnvPool(ray=True)
except InputError as error:
    print(error)
"""
    assert 'pip install ".[ray]"' in subprocess.check_output(
        [sys.executable, "-c", script], text=True
    )
