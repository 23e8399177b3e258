"""Provers are reused, recycled and ended."""

import subprocess
import sys

import psutil
import pytest
from cases import COQ, LEAN, parameters, problem_of, provers_under, require, run
from conftest import wait_until

from lemmata import InputError
from lemmata.envs import Action, Problem, ProofEnv, ProofEnvPool
from lemmata.envs.lean import toolchain

pytestmark = pytest.mark.slow


@pytest.fixture(params=parameters([LEAN, COQ]))
def case(request):
    return require(request.param)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def own_megabytes(process):
    memory = process.memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / 2**20


def test_one_warm_prover_serves_many_proofs_and_frees_their_states(case, tmp_path):
    others, levels = provers_under(), []
    with ProofEnvPool([problem_of(case, tmp_path)] * 400, max_parallel_envs=1) as pool:
        for part in (range(100), range(100, 400)):
            steps = pool.step([Action.run_tactic(*case.proof)] * len(part), part)
            assert all(step.done for step in steps)
            levels += [(each.pid, own_megabytes(each)) for each in provers_under() - others]
    (first, before), (second, after) = levels
    assert first == second and after < before + 20


def test_a_prover_that_has_grown_is_recycled_between_theorems(case, tmp_path):
    others = provers_under()
    with ProofEnvPool([problem_of(case, tmp_path)], max_parallel_envs=1) as pool:
        pool.reset()
        (size,) = map(own_megabytes, provers_under() - others)
    problems, seen = [problem_of(case, tmp_path)] * 2, set()
    with ProofEnvPool(problems, max_parallel_envs=1, memory_mb=int(1.7 * size)) as pool:
        for place in (0, 1):
            assert pool.step([Action.run_tactic(*case.proof)], [place])[0].info.progress == "Done"
            seen |= provers_under() - others
    assert len(seen) == 2


def test_a_tactic_that_fills_memory_is_a_crash(tmp_path):
    with ProofEnv(problem_of(require(COQ), tmp_path), memory_mb=400) as env:
        run(env, COQ.proof[0])
        step = run(env, "let x := eval vm_compute in (Nat.pow 2 40) in idtac")
        assert step.reward == -1 and "memory limit of 400 MB" in step.info.error_message
        assert run(env, *COQ.proof[1:]).done


def test_a_prover_that_ignores_its_time_limit_is_ended_with_its_children(tmp_path):
    header = '#eval discard (IO.Process.spawn { cmd := "sleep", args := #["600"] })'
    problem = Problem.from_statement(require(LEAN).prover, LEAN.statement, header=header)
    others = provers_under()
    with ProofEnvPool([problem], timeout=0.1) as pool:
        pool.step([Action.run_tactic(LEAN.proof[0])], timeout=60)
        (prover,) = provers_under() - others
        (child,) = prover.children()
        assert pool.step([Action.run_tactic("sleep 100000")])[0].info.timed_out
        wait_until(lambda: is_gone(prover) and is_gone(child))
        assert pool.step([Action.run_tactic(*LEAN.proof[1:])], timeout=60)[0].done


def test_no_busy_prover_outlives_a_killed_python_even_if_a_fork_does(case):
    script = """
import os, sys, time
from lemmata.envs import Action, Problem, ProofEnv
env = ProofEnv(Problem.from_statement(*sys.argv[1:3]), timeout=600)
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
print(flush=True)
env.step(Action.run_tactic(sys.argv[3]))
"""
    command = [sys.executable, "-c", script, case.prover, case.statement, case.endless]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        python.stdout.readline()
        (prover,) = provers_under(python.pid)
        idle = prover.cpu_times().user
        wait_until(lambda: prover.cpu_times().user > idle + 0.05)
        python.kill()
        wait_until(lambda: is_gone(prover), seconds=20)


@pytest.mark.parametrize(("prover", "advice"), [("lean", "elan"), ("coq", "apt install coq")])
def test_a_missing_prover_says_how_to_install_it(prover, advice, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    toolchain._toolchain.cache_clear()
    with pytest.raises(InputError, match=f"not on the path.*{advice}"):
        ProofEnv(Problem.from_statement(prover, "True"), memory_mb=1234)
