"""A run in a released format, which every later release must open whole. Never regenerate it."""

import shutil

import msgspec
import pytest
from conftest import ROOT, lemmata, read, taught

from lemmata import Agent, Theory, prove
from lemmata.agent.examples import unpack
from lemmata.prover.logprobs import with_logprobs
from lemmata.prover.results import SearchResult, proofs_of
from lemmata.prover.settings import SearchSettings

RELEASED = ROOT / "tests" / "fixtures" / "run-v1"


def test_its_checkpoints_load_with_their_library():
    agent = Agent.load(RELEASED)
    assert [each.name for each in agent.lemmas] == [
        e["name"] for e in read(RELEASED / "library.json")
    ]
    result = prove(Theory.load("nat-add"), agent.lemmas[0].statement, agent=agent)
    assert result.status == "proved"


def test_its_weights_and_replay_data_still_mean_the_same():
    agent, settings = Agent.load(RELEASED / "0.pt"), SearchSettings()
    results = msgspec.json.decode(
        (RELEASED / "results_0.json").read_bytes(), type=list[SearchResult]
    )
    proofs = [proof for result in results for proof in proofs_of(result)]
    again = with_logprobs(agent.theory, proofs, settings, agent.judge(agent.theory, "fp32"))
    assert [p.logprob for p in again] == pytest.approx([p.logprob for p in proofs], abs=2e-4)

    for result in results:
        assert proofs_of(taught(agent.theory, result)) == proofs_of(result)

    stored = unpack((RELEASED / "state" / "replay_0.msgpack").read_bytes())
    steps = [(lesson.state, lesson.action) for proof in proofs for lesson in proof.lessons]
    encoded = agent.theory.engine.encode_lessons(steps, settings.to_json())
    replayed = {each.sequence.to_bytes() for each in stored}
    assert len(replayed & {each.to_bytes() for each in encoded if each}) > 10


@pytest.mark.slow
def test_it_resumes_and_reports(tmp_path):
    run = shutil.copytree(RELEASED, tmp_path / "run")
    assert lemmata("report", run).returncode == 0
    assert read(run / "library.json")[0]["name"] in (run / "report.html").read_text()
    resumed = lemmata("bootstrap", f"+continue={run}", "iterations=2")
    assert resumed.returncode == 0 and "warning" not in resumed.stderr, resumed.stderr
    assert "Resuming before iteration 1" in resumed.stderr
    earlier = read(RELEASED / "outcomes_0.json")
    assert read(run / "outcomes_1.json")[: len(earlier)] == earlier
    assert read(run / "metrics.jsonl")[:-1] == read(RELEASED / "metrics.jsonl")
    assert lemmata("check", run / "library.p").returncode == 0
