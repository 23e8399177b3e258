import pytest
from conftest import ROOT, bootstrap, lemmata, read

from lemmata import Agent

pytestmark = pytest.mark.slow


def test_a_fixed_benchmark_repeats_the_runs_evaluation_and_trains_on_nothing(
    finished_run, tmp_path
):
    run, _ = finished_run
    overrides = [f"+agent_path={run}/2.pt", f"hydra.run.dir={tmp_path}", "agent.max_mcts_nodes=30"]
    finished = lemmata("bootstrap", "--config-name", "bootstrap_fixed_benchmark", *overrides)
    table = [line.split() for line in finished.stdout.splitlines()]
    scores = read(run / "metrics.jsonl")[-1]["evaluation"]
    proved = {row[0] for row in table if row[1:2] == ["proved"]}
    assert {f"kleene/{name}" for name in scores["kleene"]["names"]} == {
        name for name in proved if name.startswith("kleene")
    }
    assert ["total", f"{len(proved)}/114", "proved"] in table
    assert (tmp_path / "1.pt").read_bytes() == (run / "2.pt").read_bytes()
    assert (
        read(tmp_path / "examples_0.json") == [] and len(read(tmp_path / "outcomes_0.json")) == 114
    )


def test_training_on_fixed_statements_is_recorded_and_later_said(tmp_path):
    statements = tmp_path / "own.txt"
    statements.write_text("left. [('n : nat) -> (= (+ z 'n) 'n)]\nodd. (= (+ z (s z)) z)")
    fixed = f"fixed_statements_path={statements}"
    finished = bootstrap(tmp_path / "a", "theory=nat-add", fixed, "train_on_fixed_statements=true")
    assert (tmp_path / "a" / "0.pt").read_bytes() != (tmp_path / "a" / "1.pt").read_bytes()
    assert len(Agent.load(tmp_path / "a").trained_on) == 2
    assert "/8 (the agent was trained on 1 of them)" in finished.stdout
    # The theory and the model's size come from the agent.
    later = lemmata("bootstrap", f"agent_path={tmp_path}/a", fixed, f"hydra.run.dir={tmp_path}/b")
    assert "1/2 proved (the agent was trained on 2 of them)" in later.stdout
    assert "trained on 2" in lemmata("prove", "--agent", tmp_path / "a", statements).stderr


@pytest.mark.parametrize(
    ("override", "cause"),
    [("theory=groups", "another theory"), ("agent.policy.n_layer=5", "has n_layer")],
)
def test_an_agent_that_contradicts_the_config_is_refused(tmp_path, override, cause):
    bound = ROOT / "tests" / "fixtures" / "run-v1"
    refused = lemmata("bootstrap", f"agent_path={bound}", override, cwd=tmp_path)
    assert refused.returncode == 2 and cause in refused.stderr and not list(tmp_path.iterdir())
