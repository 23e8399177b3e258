"""Runs over real Redis and Celery, with things going wrong."""

import signal
import subprocess
import sys
from contextlib import closing

import pytest
import yaml
from conftest import LAGGED_RUN, TINY_RUN, assert_same_run, program, read, same_sums, wait_until
from servers import FAULTY, PASSWORD, Cluster

UNIFORM = ["agent=mcts", "theory=nat-add", "iterations=1", "n_conjectures=8"]
slow = pytest.mark.slow


@pytest.fixture
def cluster(tmp_path):
    with closing(Cluster(tmp_path)) as cluster:
        yield cluster


def assert_no_key_is_left(cluster):
    with cluster.client() as client:
        lasting = [key for key in client.scan_iter() if client.ttl(key) == -1]
    # Celery's own record of the queue belongs to the workers.
    assert all(key.startswith(b"_kombu.binding") for key in lasting), lasting


@slow
@same_sums
def test_one_worker(cluster, finished_run):
    cluster.redis()
    worker = cluster.worker()
    said = cluster.teacher(*TINY_RUN).finish()
    assert_same_run(cluster.folder / "run", finished_run[0])
    assert_no_key_is_left(cluster)
    assert "again" not in said and worker.output().count("loaded weights") == 3
    for path in cluster.folder.rglob("*"):
        assert path.is_dir() or PASSWORD.encode() not in path.read_bytes(), path


@slow
@same_sums
def test_two_runs_share_two_workers_that_join_late(cluster, finished_run):
    cluster.redis()
    first = cluster.teacher(*TINY_RUN)
    named = ["--config-name", "bootstrap_cluster", *UNIFORM, "agent.max_mcts_nodes=30"]
    place = f"hydra.run.dir={cluster.folder / 'other'}"
    second = cluster.start(sys.executable, "bootstrap.py", *named, place)
    first.wait_for("no worker is connected")
    workers = [cluster.worker(), cluster.start(sys.executable, "worker.py", "--concurrency=1")]
    first.finish(), second.finish()
    assert_same_run(cluster.folder / "run", finished_run[0])
    assert read(cluster.folder / "other" / "metrics.jsonl")[0]["counts"]["error"] == 0
    assert all("began attempt" in worker.output() for worker in workers)
    assert_no_key_is_left(cluster)


@slow
@same_sums
@pytest.mark.parametrize("fault", ["child killed", "worker killed", "worker frozen"])
def test_a_worker_fails_in_mid_task(cluster, lagged_run, fault):
    cluster.redis()
    victim, teacher = cluster.worker(), cluster.teacher(*LAGGED_RUN)
    # A first task loads torch, so it is still running when the signal comes.
    victim.wait_for("began attempt")
    if fault == "child killed":
        victim.pool()[0].kill()
    else:
        victim.signal_all(signal.SIGKILL if fault == "worker killed" else signal.SIGSTOP)
        cluster.worker()
    teacher.wait_for("sending a task again: its worker died or froze")
    victim.signal_all(signal.SIGCONT)
    teacher.finish()
    assert_same_run(cluster.folder / "run", lagged_run)
    assert_no_key_is_left(cluster)


@slow
@same_sums
def test_redis_restarts_empty_in_mid_iteration_and_then_the_teacher_is_killed(cluster, lagged_run):
    server, _, teacher = cluster.redis(), cluster.worker(), cluster.teacher(*LAGGED_RUN)
    run = cluster.folder / "run"
    wait_until((run / "state" / "journal_0.jsonl").exists)
    server.kill()
    teacher.wait_for("cannot reach Redis")
    cluster.redis()
    teacher.wait_for("Redis has lost this run's data")
    wait_until((run / "state" / "1.json").exists)
    teacher.signal_all(signal.SIGKILL), teacher.wait()
    assert "Resuming before" in cluster.teacher(f"+continue={run}").finish()
    assert_same_run(run, lagged_run)
    assert_no_key_is_left(cluster)


@slow
@same_sums
def test_several_theories_and_prompted_samples_give_the_weights_of_a_local_run(cluster):
    run = [*LAGGED_RUN, "theories=[nat-add,groups]", "iterations=4", "sources.laws=true"]
    run += ["n_conjectures=10", "agent.max_mcts_nodes=2", "agent.policy.train_iterations=2"]
    cluster.teacher(*run, run="local", DISTRIBUTED="0").finish()
    cluster.redis(), cluster.worker()
    cluster.teacher(*run).finish()
    assert_same_run(cluster.folder / "run", cluster.folder / "local")
    rows = read(cluster.folder / "run" / "metrics.jsonl")
    assert {row["theory"] for row in rows} == {"nat-add", "groups"}
    outcomes = read(cluster.folder / "run" / "outcomes_2.json")
    assert any(row["source"] == "prompted" for row in outcomes)


@slow
def test_a_worker_imports_a_network_of_the_users(cluster):
    (cluster.folder / "ideas.py").write_text(
        "from lemmata.plugins import Network, register_network\n"
        "register_network('mine')(type('Mine', (Network,), {}))"
    )
    cluster.redis()
    worker = [sys.executable, "worker.py", "--concurrency=1", "--import", "ideas"]
    cluster.start(*worker, PYTHONPATH=str(cluster.folder))
    own = ["plugins.imports=[ideas]", "agent.policy.network=mine", "evaluation.enabled=false"]
    cluster.teacher(*TINY_RUN, "iterations=1", *own, PYTHONPATH=str(cluster.folder)).finish()
    [row] = read(cluster.folder / "run" / "metrics.jsonl")
    assert row["counts"]["error"] == 0 < row["counts"]["proved"]


@slow
def test_a_statement_that_always_crashes_its_worker_is_one_error(cluster):
    fatal = "(= (+ z z) z)"
    (cluster.folder / "set").write_text(f"a. (= z z)\nb. {fatal}\nc. (= (+ (s z) z) (s z))")
    cluster.redis()
    cluster.worker(concurrency=2, PYTHONPATH=FAULTY, FATAL_STATEMENT=fatal)
    cluster.teacher(*UNIFORM, f"fixed_statements_path={cluster.folder / 'set'}").finish()
    outcomes = read(cluster.folder / "run" / "outcomes_0.json")
    assert [row["status"] for row in outcomes] == ["proved", "error", "proved"]


@slow
def test_a_sick_worker_loses_no_statement_and_is_left_out(cluster):
    cluster.redis()
    sick, sound = cluster.worker(PYTHONPATH=FAULTY, SICK="", concurrency=3), cluster.worker()
    sick.wait_for(" ready."), sound.wait_for(" ready.")
    said = cluster.teacher(*UNIFORM, "n_conjectures=40", "task_size=4").finish()
    [row] = read(cluster.folder / "run" / "metrics.jsonl")
    assert (row["conjectures"], row["counts"]["error"]) == (40, 0)
    assert f"/{sick.pid} gets no tasks" in said and f"/{sound.pid}" not in said
    sick.wait_for("another takes its place: RuntimeError: CUDA error")
    sick.wait_for("Canceling queue")
    with cluster.client() as client:
        client.delete(*client.keys("lemmata:dismissed:*"))
    sick.wait_for("Started consuming")
    assert_no_key_is_left(cluster)


@slow
def test_the_settings_follow_the_workers_and_too_few_tasks_are_named(cluster):
    cluster.redis()
    cluster.worker(concurrency=2, PYTHONPATH=FAULTY, CLAIMS_A_GPU="1").wait_for(" ready.")
    brief = ["iterations=0", "evaluation.enabled=false", "job.report=false"]
    cluster.teacher(*brief).finish()
    stored = yaml.safe_load((cluster.folder / "run" / ".hydra" / "config.yaml").read_text())
    assert (stored["task_size"], stored["lanes"]) == (50, 2)
    assert stored["agent"]["policy"]["search_precision"] == "bf16"
    said = cluster.teacher(*UNIFORM, run="few").finish()
    assert "1 task(s) for 2 worker processes" in said and "lower task_size to 2" in said


@slow
def test_the_teacher_says_what_is_missing(cluster):
    def refusal(**environment):
        teacher = cluster.teacher(*UNIFORM, **environment)
        assert teacher.wait(60) == 2 and not (cluster.folder / "run").exists()
        return teacher.output()

    assert f"redis-server --port {cluster.port}" in refusal()
    cluster.redis()
    said = refusal(REDIS=cluster.url.replace(PASSWORD, "mistaken"))
    assert "refused the password" in said and "mistaken" not in said
    assert "needs one" in refusal(REDIS=f"127.0.0.1:{cluster.port}")
    assert "DISTRIBUTED must be" in refusal(DISTRIBUTED="maybe")

    stranger = cluster.worker(PYTHONPATH=FAULTY, OTHER_VERSION="0.0.1")
    teacher = cluster.teacher(*UNIFORM)
    teacher.wait_for("incompatible version 0.0.1")
    wait_until((cluster.folder / "run" / "state" / "lock").exists)
    with cluster.client() as client:
        wait_until(lambda: client.keys("*:task:*"))
    teacher.send_signal(signal.SIGINT)
    assert teacher.wait(60) == 130 and "began attempt" not in stranger.output()
    assert_no_key_is_left(cluster)


@slow
def test_tls(cluster):
    key, certificate = cluster.folder / "key.pem", cluster.folder / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl", "OpenSSL"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    files = ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    cluster.redis("--port", 0, "--tls-port", cluster.port, *files)
    cluster.url = cluster.url.replace("redis:", "rediss:")
    cluster.teacher(*UNIFORM).wait_for("certificate verify failed")
    cluster.url += f"/1?ssl_ca_certs={certificate}&ssl_cert_reqs=CERT_REQUIRED"
    cluster.worker()
    cluster.teacher(*UNIFORM).finish()
