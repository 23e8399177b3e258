"""The real wandb client, offline."""

import json
import os

import pytest
from conftest import cold_lemmata, read
from wandb.proto.wandb_internal_pb2 import Record

pytestmark = pytest.mark.slow
RUN = ["agent=mcts", "n_conjectures=16", "agent.max_mcts_nodes=30", "job.wandb_project=test"]


def run(tmp_path, *arguments, **environment):
    inherited = {name: value for name, value in os.environ.items() if "WANDB" not in name}
    # Whatever the client sends goes to a closed port on loopback.
    private = {"HOME": str(tmp_path), "WANDB_BASE_URL": "http://127.0.0.1:9"}
    private |= {"WANDB_ERROR_REPORTING": "false", "REDIS": "redis://:hush-hush@127.0.0.1:9"}
    finished = cold_lemmata(
        "bootstrap", *arguments, env=inherited | private | environment, cwd=tmp_path
    )
    assert finished.returncode == 0, finished.stderr
    return finished


def records(path):
    """A .wandb file is a LevelDB log: blocks of 32 KB, and a 7-byte header on each fragment."""
    content, at, joined = path.read_bytes(), 7, b""
    while (at := at + (room if (room := -at % 2**15) < 7 else 0)) + 7 <= len(content):
        size, kind = int.from_bytes(content[at + 4 : at + 6], "little"), content[at + 6]
        joined, at = joined + content[at + 7 : at + 7 + size], at + 7 + size
        if kind in (1, 4):
            yield Record.FromString(joined)
            joined = b""


def history(run_dir):
    for path in sorted(run_dir.glob("wandb/offline-run-*/*.wandb")):
        for record in records(path):
            if items := record.history.item:
                yield {i.key or ".".join(i.nested_key): json.loads(i.value_json) for i in items}


def test_metrics_and_theorems_reach_one_wandb_run_across_a_resume(tmp_path):
    run(tmp_path, *RUN, "iterations=1", "hydra.run.dir=run", WANDB_MODE="offline")
    # Without a login it goes on offline.
    assert "wandb is offline" in run(tmp_path, "+continue=run", "iterations=2").stderr
    run_dir = tmp_path / "run"
    names = [path.name for path in run_dir.glob("wandb/offline-run-*/*.wandb")]
    assert names == [f"run-{read(run_dir / 'run.json')['id']}.wandb"] * 2
    for sent, row in zip(history(run_dir), read(run_dir / "metrics.jsonl"), strict=True):
        assert (sent["iteration"], sent["counts/proved"]) == (
            row["iteration"],
            row["counts"]["proved"],
        )
        assert sent["evaluation/kleene/proved"] == row["evaluation"]["kleene"]["proved"]
        assert sent["new_theorems.nrows"] == row["counts"]["proved"] + row["hindsight"]
    assert not any(b"hush" in path.read_bytes() for path in run_dir.rglob("*") if path.is_file())


@pytest.mark.parametrize("module", ["raise ImportError('gone')", "import time; time.sleep(9999)"])
def test_a_wandb_that_is_missing_or_hangs_does_not_stop_a_multirun(tmp_path, module):
    (tmp_path / "wandb.py").write_text(module)
    seeds = "seed=0,1" if "gone" in module else "seed=0"
    run(tmp_path, "--multirun", *RUN, seeds, "iterations=1", "hydra.sweep.dir=sweep")
    assert len(list(tmp_path.glob("sweep/*/1.pt"))) == seeds.count(",") + 1
