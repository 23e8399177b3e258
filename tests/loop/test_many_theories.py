"""One run that learns from several theories."""

import itertools

import pytest
from conftest import TINY_RUN, lemmata, read, same_sums

from lemmata import Agent, InputError, Run, Theory
from lemmata._peano import check_file
from lemmata.run.config.schema import Config
from lemmata.run.theories import read_theories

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
    assert f"{first}, the last of 2 visited" in (run.directory / "report.html").read_text()
    assert f"Those shown are of {first}" in run.summary()
    assert "has a file for each" in lemmata("export", "--to", "lean", run.directory).stderr


@pytest.mark.slow
def test_its_directory_hands_on_the_lemmas_of_every_theory(whole, tmp_path):
    def statements(run, name):
        return [each["statement"] for each in read(run / "libraries" / f"{name}.json")]

    earlier = whole[0].directory
    known = {name: statements(earlier, name) for name in ("nat-add", "groups")}
    for name, lemmas in known.items():
        carried = Agent.load(earlier).lemmas_for(Theory.load(name))
        assert lemmas and [each.statement for each in carried] == lemmas
    later = [*SMALL, f"agent_path={earlier}", "theories=[groups,nat-add]", "job.report=false"]
    list(Run(*later, "iterations_per_theory=1", "iterations=0", directory=tmp_path))
    assert {name: statements(tmp_path, name) for name in known} == known
    list(Run("iterations=2", directory=tmp_path, resume=True))
    assert all(statements(tmp_path, name)[: len(own)] == own for name, own in known.items())


@pytest.mark.slow
def test_an_inconsistent_theory_stops_no_other_and_an_edit_is_named(tmp_path, capsys):
    logic, bad = Theory.load("propositional-logic").source, tmp_path / "bad.p"
    bad.write_text(f"{logic}oops : false.")
    given = ["agent=mcts", f"theories=[{bad},nat-add]", "iterations_per_theory=1", "workers=1"]
    rows = [each.metrics for each in Run(*given, "n_conjectures=24", directory=tmp_path / "run")]
    assert {row["theory"]: row["library"]["offered"] > 0 for row in rows} == {
        "bad": False,
        "nat-add": True,
    }
    assert "nothing is learned from this iteration in bad" in capsys.readouterr().err
    bad.write_text(logic)
    Run(directory=tmp_path / "run", resume=True)
    assert "bad has changed since this run began" in capsys.readouterr().err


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
        (
            "theories=[groups,lemmata/theories/groups.p]",
            "groups and lemmata/theories/groups.p are both called",
        ),
        ("theories=[gruops]", "unknown theory"),
        ("theories=[no/where]", "no file or folder no/where"),
        ("theory.premises=[id_l]", "theory.premises is of one theory"),
        ("theories=[docs]", "no .p or .smt2 file"),
    ],
)
def test_mistakes_are_named(override, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        Run("theories=[groups,lists]", override, directory=tmp_path)


def test_an_entry_that_is_repeated_is_visited_so_often():
    config = Config(theories=["groups", "lists", "groups"])
    assert sorted(each.name for each in read_theories(config)) == ["groups", "groups", "lists"]


def test_a_folder_is_read_as_people_have_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("mine", "theories"):
        (tmp_path / folder).mkdir()
    for name in ("mine/A.P", "mine/b.p", "theories/own.p"):
        (tmp_path / name).write_text(Theory.load("groups").source)
    (tmp_path / "mine/._b.p").write_bytes(b"\0\5\26\7")
    config = Config(theories=["mine", "./mine/b.p", str(tmp_path / "mine/b.p"), "own"])
    assert sorted(each.name for each in read_theories(config)) == ["A", "b", "b", "b", "own"]
