"""A run in each released format, which later releases must open whole. Never regenerate them."""

import shutil

import msgspec
import numpy as np
import pytest
from conftest import ROOT, configured, read, taught

from lemmata import Agent, Run, Theory, prove
from lemmata._peano import check_file, collate
from lemmata.agent.checkpoint import decode
from lemmata.agent.examples import unpack
from lemmata.cli.main import main
from lemmata.loop.preparation import prepare
from lemmata.prover.logprobs import with_logprobs
from lemmata.prover.results import SearchResult, proofs_of
from lemmata.prover.settings import SearchSettings
from lemmata.run.storage.directory import FORMAT_VERSION

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def released(request):
    return FIXTURES / f"run-v{request.param}"


def test_its_checkpoints_load_with_their_library(released):
    agent = Agent.load(released)
    assert [each.name for each in agent.lemmas] == [
        e["name"] for e in read(released / "library.json")
    ]
    result = prove(Theory.load("nat-add"), agent.lemmas[0].statement, agent=agent)
    assert result.status == "proved"


def test_its_agents_and_the_runs_that_start_from_them_take_small_steps(released):
    agent, doubled = Agent.load(released), "(= (+ (+ z z) (s z)) (s z))"
    steps = prove(agent.theory, doubled, agent=agent).found.actions
    assert {step.split()[0] for step in steps} <= {"suffices", "apply", "show"}
    for asked, big_steps in [((), False), (("agent.search.big_steps=true",), True)]:
        job = configured(f"agent_path={released}", *asked)
        prepare(job)
        assert job.config.agent.search.big_steps == big_steps


def test_stored_proofs_with_big_steps_still_check():
    verdicts, errors = check_file(FIXTURES / "big-steps-v1.p")
    assert len(verdicts) >= 20 and not errors and not any(refusal for _, refusal in verdicts)


def as_known(state, trait_rows):
    """All that it holds, but the traits that are newer than a network with so many rows."""
    arrays = collate([state])
    traits = np.split(arrays.pop("traits"), arrays.pop("trait_starts")[1:])
    known = [each[each < trait_rows] for each in traits]
    return state.target, *(each.tobytes() for each in [*arrays.values(), *known])


def test_its_weights_and_replay_data_still_mean_the_same(released):
    agent, settings = Agent.load(released / "0.pt"), SearchSettings(big_steps=False)
    results = msgspec.json.decode(
        (released / "results_0.json").read_bytes(), type=list[SearchResult]
    )
    proofs = [proof for result in results for proof in proofs_of(result)]
    again = with_logprobs(agent.theory, proofs, settings, agent.judge(agent.theory, "fp32"))
    assert [p.logprob for p in again] == pytest.approx([p.logprob for p in proofs], abs=2e-4)

    for result in results:
        assert proofs_of(taught(agent.theory, result)) == proofs_of(result)

    stored = unpack((released / "state" / "replay_0.msgpack").read_bytes())
    steps = [(lesson.state, lesson.action) for proof in proofs for lesson in proof.lessons]
    encoded = agent.theory.engine.encode_lessons(steps, settings.to_json())
    rows = len(decode((released / "0.pt").read_bytes(), "0.pt")["weights"]["traits.weight"])
    replayed = {as_known(each.sequence, rows) for each in stored}
    assert len(replayed & {as_known(each, rows) for each in encoded if each}) > 10


@pytest.mark.slow
def test_it_resumes_and_reports(released, tmp_path, capsys):
    run = shutil.copytree(released, tmp_path / "run")
    assert main(["report", str(run)]) == 0
    assert read(run / "library.json")[0]["name"] in (run / "report.html").read_text()
    assert [each.number for each in Run("iterations=2", directory=run, resume=True)] == [1]
    said = capsys.readouterr().err
    assert "Resuming before iteration 1" in said and "warning" not in said
    earlier = read(released / "outcomes_0.json")
    assert read(run / "outcomes_1.json")[: len(earlier)] == earlier
    assert read(run / "metrics.jsonl")[:-1] == read(released / "metrics.jsonl")
    assert read(run / "run.json")["format_version"] == FORMAT_VERSION
    assert main(["check", str(run / "library.p")]) == 0
    assert not Agent.load(run).big_steps


@pytest.mark.slow
def test_an_iteration_that_was_posed_ahead_is_searched_as_it_was_stored(tmp_path):
    run = shutil.copytree(FIXTURES / "run-v3-lag", tmp_path / "run")
    [iteration] = Run("iterations=2", "n_conjectures=1", "lag=0", directory=run, resume=True)
    assert iteration.metrics["conjectures"] == 6 and iteration.metrics["counts"]["error"] == 0
    settled = {row["problem"] for row in read(run / "outcomes_0.json") if row["proof"]}
    assert iteration.metrics["theorems"] == len(
        settled | {each.problem for each in iteration.outcomes if each.proof}
    )


@pytest.mark.slow
def test_it_resumes_from_the_middle_of_an_iteration(released, tmp_path):
    run = shutil.copytree(released, tmp_path / "run")
    (run / "state" / "1.json").unlink()
    # Another seed would pose other conjectures, had they not been kept.
    [iteration] = Run("seed=7", "n_conjectures=3", directory=run, resume=True)
    ours, theirs = (
        [(row["problem"], row["proof"]) for row in rows if not row["hindsight"]]
        for rows in (read(run / "outcomes_0.json"), read(released / "outcomes_0.json"))
    )
    assert iteration.number == 0 and ours == theirs
