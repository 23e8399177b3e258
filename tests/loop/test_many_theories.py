"""One run that learns from several theories."""

import itertools

import pytest
from conftest import TINY_RUN, read, same_sums

from lemmata import Agent, InputError, Run
from lemmata._peano import check_file
from lemmata.run.config.schema import Config
from lemmata.run.inputs import read_theories

SMALL = [each for each in TINY_RUN if not each.startswith(("iterations=", "job.report="))]
SEVERAL = [*SMALL, "theories=[nat-add,groups]", "iterations_per_theory=2", "iterations=5", "lag=1"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    run = Run(*SEVERAL, directory=tmp_path_factory.mktemp("several") / "run")
    return run, list(run)


@pytest.mark.slow
def test_theories_take_turns_and_each_keeps_its_library(whole):
    run, iterations = whole
    first, _, second, *_ = names = [each.metrics["theory"] for each in iterations]
    assert {first, second} == {"nat-add", "groups"} and names == [first] * 2 + [second] * 2 + [
        first
    ]
    left, resumed = (Agent.load(run.directory / f"{n}.pt").lemmas for n in (2, 5))
    assert left and [each.statement for each in resumed[: len(left)]] == [e.statement for e in left]
    proved = [
        {e.statement.text for e in iterations[n].outcomes if e.found and e.source == "model"}
        for n in (0, 4)
    ]
    assert proved[0] and not proved[0] & proved[1]
    for name in (first, second):
        verdicts, errors = check_file(run.directory / "libraries" / f"{name}.p")
        assert verdicts and not errors and not any(refusal for _, refusal in verdicts)
    assert len(read(run.directory / "libraries" / f"{first}.json")) == len(resumed)
    assert (run.directory / "report.html").exists()


@same_sums
@pytest.mark.slow
def test_it_resumes_exactly_between_visits_and_within_one(whole, tmp_path):
    list(itertools.islice(Run(*SEVERAL, directory=tmp_path), 2))
    next(iter(Run(directory=tmp_path, resume=True)))
    list(Run(directory=tmp_path, resume=True))
    for name in ("outcomes_4.json", "5.pt", "libraries/groups.p", "libraries/nat-add.p"):
        assert (tmp_path / name).read_bytes() == (whole[0].directory / name).read_bytes(), name


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("theory=lists", "not both"),
        ("fixed_benchmark=true", "of one theory"),
        ("agent.policy.network=transformer", "serves one theory"),
        ("theories=[groups,lemmata/theories/groups.p]", "2 are called groups"),
        ("theories=[gruops]", "unknown theory"),
        ("theories=[docs]", "no .p or .smt2 file"),
    ],
)
def test_mistakes_are_named(override, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        Run("theories=[groups,lists]", override, directory=tmp_path)


def test_an_entry_that_is_repeated_is_visited_so_often():
    config = Config(theories=["groups", "lists", "groups"])
    assert sorted(each.name for each in read_theories(config)) == ["groups", "groups", "lists"]
