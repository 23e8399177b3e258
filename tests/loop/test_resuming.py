import resource
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import (
    LAGGED_RUN,
    TINY_RUN,
    assert_same_run,
    cold_lemmata,
    lemmata,
    read,
    same_sums,
    wait_until,
)

pytestmark = pytest.mark.slow


def resume(run, *overrides):
    finished = lemmata("bootstrap", f"+continue={run}", *overrides)
    assert finished.returncode == 0, finished.stderr
    return finished


@pytest.fixture
def copied_run(finished_run, tmp_path):
    return shutil.copytree(finished_run[0], tmp_path / "copy")


@same_sums
def test_a_teacher_killed_in_each_phase_resumes_to_the_same_run(finished_run, tmp_path):
    run = tmp_path / "run"

    def kill_after(owner, name, calls, *overrides):
        arguments = ["workers=1", *(overrides or [f"+continue={run}"])]
        killed = lemmata("bootstrap", *arguments, killed_after=(owner, name, calls))
        assert killed.returncode == -signal.SIGKILL, killed.stderr

    kill_after("lemmata.posing.sampling:Novelty", "pick", 1, *TINY_RUN, f"hydra.run.dir={run}")
    kill_after("lemmata.cluster.journal:Journal", "record", 2)
    searched = (run / "state" / "journal_0.jsonl").read_bytes()
    assert not (run / "outcomes_0.json").exists()
    kill_after("lemmata.agent.training:Trainer", "_step", 8 + 3)
    # The first searches were not repeated, and none is in the journal twice.
    lines = (run / "state" / "journal_0.jsonl").read_bytes()
    tasks = [line[:80] for line in lines.splitlines()]
    assert lines.startswith(searched) and len(set(tasks)) == len(tasks)
    # The first writes are those of the config; this one is among the iteration's findings.
    kill_after("os", "fsync", 5)
    assert list(run.glob(".*.partial"))
    kill_after("lemmata.run.storage.snapshots:Snapshots", "save", 1)
    assert len(read(run / "metrics.jsonl")) == 1
    resume(run)
    assert_same_run(run, finished_run[0])
    assert not list(run.rglob(".*.partial"))


@same_sums
def test_a_teacher_with_a_lag_resumes_the_searches_that_were_out(lagged_run, tmp_path):
    launch = [*LAGGED_RUN, f"hydra.run.dir={tmp_path}", "workers=2"]
    for arguments, moment in [
        # When iteration 0 is learned and 2 is posed, but neither is saved; and when both are.
        (launch, ("lemmata.posing.poser:Poser", "select", 3)),
        ([f"+continue={tmp_path}", "workers=1"], ("lemmata.loop.keeper:Keeper", "save", 1)),
    ]:
        killed = lemmata("bootstrap", *arguments, killed_after=moment)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
    with (tmp_path / "log.jsonl").open("a") as log:
        log.write('{"iteration":1,"msg":"It #1: pos')
    assert "Resuming before iteration 1" in resume(tmp_path).stderr
    assert_same_run(tmp_path, lagged_run)


@same_sums
@pytest.mark.parametrize("damaged", ["2.pt", "state/optimiser_2.pt"])
def test_damage_to_the_newest_state_costs_one_iteration(finished_run, copied_run, damaged):
    content = bytearray((copied_run / damaged).read_bytes())
    content[len(content) // 2] ^= 1
    (copied_run / damaged).write_bytes(content)
    assert f"{damaged} is damaged; going back" in resume(copied_run).stderr
    assert_same_run(copied_run, finished_run[0])


@same_sums
def test_a_full_disk_leaves_a_run_that_resumes(finished_run, tmp_path):
    def limit():
        size = (finished_run[0] / "0.pt").stat().st_size * 3 // 2
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    stopped = cold_lemmata("bootstrap", *TINY_RUN, f"hydra.run.dir={tmp_path}", preexec_fn=limit)
    assert stopped.returncode == 1 and f"+continue={tmp_path}" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert "Resuming" in resume(tmp_path).stderr
    assert_same_run(tmp_path, finished_run[0])


def test_overrides_extend_a_finished_run_but_cannot_change_what_it_is(copied_run):
    before = {name: (copied_run / name).read_bytes() for name in ("log.jsonl", "metrics.jsonl")}
    for override in ("theory=groups", "agent.policy.n_embd=64", "agent=mcts"):
        refused = lemmata("bootstrap", f"+continue={copied_run}", override)
        assert refused.returncode == 2 and "cannot change" in refused.stderr
    resume(copied_run, *TINY_RUN, "iterations=4", "n_conjectures=8", "evaluation.every=9")
    assert all((copied_run / name).read_bytes().startswith(old) for name, old in before.items())
    assert [row["conjectures"] for row in read(copied_run / "metrics.jsonl")] == [24, 24, 8, 8]
    assert not (copied_run / "state" / "optimiser_1.pt").exists()
    assert "complete" in resume(copied_run).stderr and not (copied_run / "5.pt").exists()


def test_a_live_run_and_a_folder_that_is_no_run_are_refused(tmp_path):
    assert "no Lemmata run" in lemmata("bootstrap", f"+continue={tmp_path}").stderr
    assert "no run directory" in lemmata("bootstrap", "+continue=2026_03", cwd=tmp_path).stderr
    command = [sys.executable, "-m", "lemmata", "bootstrap", f"hydra.run.dir={tmp_path}"]
    with subprocess.Popen([*command, "iterations=1000"], stderr=subprocess.DEVNULL) as live:
        try:
            wait_until((tmp_path / "run.json").exists)
            refused = lemmata("bootstrap", f"+continue={tmp_path}")
        finally:
            live.kill()
    assert refused.returncode == 2 and f"process {live.pid}" in refused.stderr
