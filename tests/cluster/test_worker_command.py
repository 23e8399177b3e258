"""`lemmata worker` on a machine that is said to have GPUs, with a shell in place of Celery."""

import pytest

from lemmata.cli import worker
from lemmata.cli.main import main
from lemmata.cluster.remote.address import Address


@pytest.fixture(autouse=True)
def two_gpus(monkeypatch):
    def command(name, concurrency, _options):
        return ["sh", "-c", f"echo {name} {concurrency} $CUDA_VISIBLE_DEVICES"]

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3, 5")
    monkeypatch.setattr("lemmata.agent.devices.count_gpus", lambda: 2)
    monkeypatch.setattr(Address, "require_reachable", lambda _: None)
    monkeypatch.setattr(worker, "_command", command)
    monkeypatch.setattr(worker.signal, "signal", lambda *_: None)


def test_each_gpu_gets_a_worker_that_sees_it_alone(capfd):
    assert main(["worker", "--each-gpu", "-n", "w", "-c", "2"]) == 0
    assert sorted(capfd.readouterr().out.splitlines()) == ["gpu3-w 2 3", "gpu5-w 2 5"]


def test_one_worker_says_that_it_leaves_gpus_unused(monkeypatch, capfd):
    def become(*_):
        raise SystemExit

    monkeypatch.setattr(worker.os, "execv", become)
    with pytest.raises(SystemExit):
        main(["worker"])
    assert "uses one of 2 GPUs; --each-gpu" in capfd.readouterr().err
