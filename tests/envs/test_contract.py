"""What every backend promises, alone and in both kinds of pool."""

import json
import os
from pathlib import Path

import pytest
from cases import (
    CASES,
    COQ,
    LEAN,
    PEANO,
    assert_accepted_cold,
    file_of,
    problem_of,
    provers_under,
    require,
    run,
)
from conftest import wait_until

from lemmata import InputError
from lemmata.envs import Action, Problem, ProofEnv, ProofEnvPool, Retrieval, State


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A real Ray cluster that reaches nothing beyond loopback."""
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray asks the clouds' metadata services where it runs.
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("XDG_CACHE_HOME", cache)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        ray = pytest.importorskip("ray", reason='pip install ".[ray]"')
        ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=80 << 20)
    yield ray
    ray.shutdown()


# An actor only passes calls on, whatever the prover, so one prover is enough on Ray.
WAYS = [(case, way) for case in CASES for way in ("alone", "local")] + [(COQ, "ray")]


@pytest.fixture(
    params=[
        pytest.param(
            (case, way), id=f"{case.prover}-{way}", marks=[pytest.mark.slow] * (case is not PEANO)
        )
        for case, way in WAYS
    ],
    scope="module",
)
def case_and_way(request):
    return request.param


@pytest.fixture(scope="module")
def case(case_and_way):
    return require(case_and_way[0])


SETTINGS = {"max_proof_depth": 4, "retrieval": Retrieval(local_only=True, print_definitions=True)}


class InPool:
    """One environment of a pool, with a single environment's methods."""

    def __init__(self, pool, problem):
        self.pool = pool.sub_pool(pool.add(problem))
        if self.state is None:
            raise InputError(self.pool.errors[0])

    state = property(lambda self: self.pool.get_state()[0])
    done = property(lambda self: self.pool.get_done()[0])
    history = property(lambda self: self.pool.get_history()[0])

    def step(self, action, timeout=None):
        return self.pool.step([action], timeout=timeout)[0]

    def reset(self):
        return self.pool.reset()[0]

    def dump_proof(self):
        return self.pool.dump_proof()[0]


@pytest.fixture(scope="module")
def make(request, case, case_and_way):
    """Makes environments. In a pool they share one prover, so each evicts the others."""
    _, way = case_and_way
    if way == "alone":
        yield lambda problem: ProofEnv(problem, **SETTINGS)
        return
    ray = way == "ray" and bool(request.getfixturevalue("cluster"))
    with ProofEnvPool(max_parallel_envs=1, ray=ray, **SETTINGS) as pool:
        yield lambda problem: InPool(pool, problem)


@pytest.fixture
def env(make, case, tmp_path):
    return make(problem_of(case, tmp_path))


def finish(env, tactics):
    assert [run(env, tactic).info.progress for tactic in tactics][-1] == "Done"


def test_a_proof_earns_its_rewards_and_is_accepted_from_a_cold_start(env, case, tmp_path):
    first = env.state
    steps = [run(env, tactic) for tactic in case.proof]
    assert [step.info.progress for step in steps] == ["StateChanged"] * 4 + ["Done"]
    assert [step.reward for step in steps] == pytest.approx([-0.025, -0.05, -0.075, -0.1, 0.9])
    assert [step.done for step in steps] == [False] * 4 + [True]
    assert [len(step.next_state.goals) for step in steps] == [1, 1, 2, 1, 0]
    assert [step.state for step in steps] == [first] + [step.next_state for step in steps[:-1]]
    assert env.done and env.history == tuple(steps)
    assert_accepted_cold(case, env.dump_proof(), tmp_path)

    late = run(env, case.idle)
    assert (late.info.progress, late.reward, late.done) == ("Failed", 0, True)
    assert env.reset() == first and not env.done and not env.history
    finish(env, case.proof)


def test_a_state_is_a_value(env, case):
    state = run(env, *case.proof[:2]).next_state
    assert [(each.name, each.type) for each in state.goals[0].hypotheses] == [
        ("p", "prop" if case.prover == "peano" else "Prop"),
        ("q", "prop" if case.prover == "peano" else "Prop"),
        ("hp", "p"),
        ("hq", "q"),
    ]
    assert {State.from_json(json.dumps(state.to_dict())), State.from_json(state.to_json())} == {
        state
    }
    with pytest.raises(AttributeError):
        state.goals = ()


def test_tactics_run_all_or_not_at_all(env, case):
    first = env.state
    failed = run(env, *case.proof[:2], case.wrong)
    assert failed.info.progress == "Failed" and failed.next_state == first == env.state
    assert run(env, *case.proof, case.wrong).info.progress == "Failed"
    assert run(env, *case.proof).reward == pytest.approx(0.975)


def test_backtracking(env, case):
    first = env.state
    at_start = env.step(Action.backtrack())
    assert (at_start.reward, at_start.info.progress, at_start.done) == (-1, "Failed", False)
    middle = run(env, *case.proof[:2]).next_state
    assert run(env, case.idle).info.progress == "StateUnchanged"
    run(env, case.proof[2])
    undone = [env.step(Action.backtrack()) for _ in range(3)]
    assert [step.next_state.goals for step in undone] == [middle.goals, middle.goals, first.goals]
    assert {step.reward for step in undone} == {0}
    finish(env, case.proof)


def test_exit_ends_the_episode_without_a_proof(env):
    step = env.step(Action.exit())
    assert step.done and env.done and step.reward == 0 and step.info.progress != "Done"


def test_bad_tactics_are_failed_steps(env, case):
    before = run(env, case.proof[0]).next_state
    for tactic in ["", " \n", "\0", "\ud835", "<a>&", case.wrong, case.malformed, *case.commands]:
        step = run(env, tactic)
        assert step.info.progress == "Failed" and step.info.error_message, tactic
        assert step.next_state == before and step.reward == pytest.approx(-0.025), tactic
    assert env.step(Action.run_tactic()).info.progress == "Failed"
    finish(env, case.proof[1:])


def test_a_theorem_sees_what_precedes_it_and_nothing_else(make, case, tmp_path):
    path = file_of(case, tmp_path)
    # The last is opened first, so the prover has seen it.
    last, env = make(Problem.from_file(path, "third")), make(Problem.from_file(path, "second"))
    for hidden in ("second", "third"):
        assert hidden in run(env, case.citation.format(hidden)).info.error_message
    step = env.step(Action.retrieve("double first second third"))
    found = {each.name: each for each in step.next_state.premises}
    assert {"first", "double"} <= set(found) and not {"second", "third"} & set(found)
    assert (found["first"].kind, found["first"].body) == ("theorem", None)
    assert found["double"].kind == "definition" and found["double"].body
    assert (step.reward, step.info.progress) == (0, "StateUnchanged")
    finish(env, [case.citation.format("first")])
    finish(last, [case.citation.format("second")])
    assert "third" not in env.dump_proof()
    assert_accepted_cold(case, env.dump_proof(), tmp_path)


def test_a_missing_theorem_gets_the_nearest_names(make, case, tmp_path):
    with pytest.raises(InputError, match=r"no theorem `secnod`; the nearest are second"):
        make(Problem.from_file(file_of(case, tmp_path), "secnod"))


def test_interleaved_environments_do_not_mix(make, case, tmp_path):
    ahead, behind = (make(problem_of(case, tmp_path)) for _ in range(2))
    run(ahead, case.proof[0])
    for one, other in zip(case.proof[1:], case.proof, strict=False):
        assert run(ahead, one).state.goals == run(behind, other).next_state.goals
    assert ahead.done and not behind.done


@pytest.mark.slow
@pytest.mark.parametrize(
    ("external", "on_ray"), [(LEAN, False), (COQ, False), (COQ, True)], ids=["lean", "coq", "ray"]
)
def test_a_pool_goes_on_after_timeouts_crashes_and_failures(external, on_ray, tmp_path, request):
    if on_ray:
        request.getfixturevalue("cluster")
    good, others = problem_of(require(external), tmp_path), provers_under()
    bad = Problem.from_statement(external.prover, "No.such_name")
    with ProofEnvPool([good, bad, good], max_parallel_envs=2, ray=on_ray) as pool:
        steps = pool.step([Action.run_tactic(external.proof[0])] * 3)
        assert [step.info.progress for step in steps] == ["StateChanged", "Failed", "StateChanged"]
        assert list(pool.errors) == [1] and pool.get_done() == [False, True, False]
        assert pool.get_state([1]) == pool.reset([1]) == pool.dump_proof([1]) == [None]

        pool.step([Action.run_tactic(external.idle)] * 2, [2, 0])
        actions = [Action.run_tactic(external.endless), Action.run_tactic(external.proof[1])]
        stuck, fine = pool.step(actions, [2, 0], timeout=1)
        assert stuck.info.timed_out and not stuck.done and fine.info.progress == "StateChanged"

        for prover in provers_under() - others:
            prover.kill()
        lost, _ = pool.step([Action.run_tactic(external.idle)] * 2, [0, 2])
        assert (lost.reward, lost.info.crashed, lost.done) == (-1, True, False)
        rests = [Action.run_tactic(*external.proof[2:]), Action.run_tactic(*external.proof[1:])]
        assert [step.info.progress for step in pool.step(rests, [0, 2])] == ["Done", "Done"]
        assert list(pool.errors) == [1]
    wait_until(lambda: not provers_under() - others)


@pytest.mark.slow
def test_a_lost_actor_is_replaced(cluster, tmp_path):
    with ProofEnvPool(ray=True) as pool:
        others, env = provers_under(), InPool(pool, problem_of(require(COQ), tmp_path))
        run(env, COQ.proof[0])
        (prover,) = provers_under() - others
        prover.parent().kill()
        assert run(env, COQ.proof[1]).info.crashed
        finish(env, COQ.proof[1:])
