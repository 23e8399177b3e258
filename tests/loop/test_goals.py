"""Runs that are aimed at goals."""

import shutil

import pytest
from conftest import UNIFORM_RUN, assert_same_run, read

from lemmata import Agent, InputError, Run
from lemmata._peano import check_file

PROGRAM = """
data nat { z. s nat. }
function add : [nat -> nat -> nat] { (add z 'b) = 'b. (add (s 'a) 'b) = (s (add 'a 'b)). }
function tally : [nat -> nat -> nat] { (tally z 'b) = 'b. (tally (s 'a) 'b) = (tally 'a (s 'b)). }
theorem counts : (= (tally 'a z) 'a) { }
theorem wrong : (= (tally 'a 'b) 'a) { }
"""
# The grammar's samples would take most of the time.
AIMED = [
    *(each for each in UNIFORM_RUN if not each.startswith(("theory=", "iterations="))),
    *("iterations=6", "sources.model=false", "agent.max_mcts_nodes=3"),
]


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    path = tmp_path_factory.mktemp("goals") / "tally.p"
    path.write_text(PROGRAM)
    return path


@pytest.fixture(scope="module")
def aimed(problem):
    run = Run(*AIMED, f"goals={problem}", directory=problem.parent / "run")
    return run, list(run)


def test_a_goal_is_proved_by_the_lemmas_that_its_sketch_wanted(aimed):
    run, iterations = aimed
    assert 1 < len(iterations) < 6
    assert iterations[0].metrics["goals"] == {"proved": 0, "refuted": 1, "total": 2}
    assert iterations[-1].metrics["goals"] == {"proved": 1, "refuted": 1, "total": 2}
    [proof] = [each for each in iterations[-1].outcomes if each.name == "counts"]
    laws = {e.statement for it in iterations for e in it.outcomes if e.source in ("laws", "wanted")}
    assert proof.source == "goal" and laws & set(proof.lemmas)
    verdicts, errors = check_file(run.directory / "goals.p")
    assert verdicts[-1] == ("counts", None) and not errors and not any(dict(verdicts).values())
    assert Agent.load(run.directory).count_trained_on(["(= (tally 'n z) 'n)"]) == 1
    assert "wrong: refuted in iteration 0" in run.summary()


def test_it_resumes_exactly_and_ends_when_all_are_settled(aimed, problem, tmp_path, capsys):
    copy, run = shutil.copy(problem, tmp_path), tmp_path / "run"
    next(iter(Run(*AIMED, f"goals={copy}", directory=run)))
    [open_goal, _] = read(run / "goals.json")
    assert open_goal["proof"] is None and open_goal["wanted"] and open_goal["stuck"]
    (tmp_path / "tally.p").unlink()
    last = list(Run(directory=run, resume=True))[-1].number
    for name in (f"outcomes_{last}.json", "goals.json", "goals.p", f"{last + 1}.pt"):
        assert (run / name).read_bytes() == (aimed[0].directory / name).read_bytes(), name
    assert "All goals are settled" in capsys.readouterr().err
    assert list(Run("iterations=9", directory=run, resume=True)) == []


def test_with_a_lag_a_sketch_waits_for_what_it_wants_and_the_run_resumes(problem, tmp_path):
    lagged = [*AIMED, f"goals={problem}", "lag=1", "iterations=12"]
    *_, last = Run(*lagged, directory=tmp_path / "whole")
    assert last.metrics["goals"] == {"proved": 1, "refuted": 1, "total": 2}
    verdicts, errors = check_file(tmp_path / "whole" / "goals.p")
    assert verdicts[-1] == ("counts", None) and not errors and not any(dict(verdicts).values())
    next(iter(Run(*lagged, directory=tmp_path / "left")))
    list(Run(directory=tmp_path / "left", resume=True))
    assert_same_run(tmp_path / "left", tmp_path / "whole")


def test_a_sketch_is_no_proof(tmp_path):
    class Guess:
        def propose(self, context, count):
            seen.append([goal.text for goal in context.goals])
            return ["(= (up 'a) z)"]

    seen, theory, goals = [], tmp_path / "up.p", tmp_path / "goals.txt"
    # Nothing decides what this function gives.
    theory.write_text(PROGRAM + "assumed function up : [nat -> nat] { (up 'a) = (up (s 'a)). }")
    goals.write_text("ends. (= (up z) z)")
    given = [f"theory.path={theory}", f"goals={goals}", "iterations=2", "sources.laws=false"]
    run = Run(*AIMED, *given, sources=[Guess()], directory=tmp_path / "run")
    assert [each.metrics["goals"]["proved"] for each in run] == [0, 0]
    assert seen[0] == ["(= (up z) z)"]
    assert read(run.directory / "goals.json")[0]["wanted"] == ["[('a : nat) -> (= (up 'a) z)]"]
    assert "stuck at [('a : nat) -> (= (up 'a) z)]" in run.summary()


def test_pinned_lemmas_and_a_rule_of_admission(tmp_path):
    special, seen = "[('a : nat) -> (= (+ z (s 'a)) (s 'a))]", []
    (tmp_path / "pins.txt").write_text("(= (+ z z) z)")
    run = Run(
        *UNIFORM_RUN,
        f"library.pinned={tmp_path / 'pins.txt'}",
        "library.max_lemmas=1",
        pinned=[special],
        admission=seen.append,
        directory=tmp_path / "run",
    )
    assert ["pinned" in each.metrics["sources"] for each in run] == [True, False]
    assert {lemma.statement for lemma in run.library} == {"(= (+ z z) z)", special}
    assert {each.is_recommended for each in seen} == {True, False}


def test_mistakes_are_named_before_the_run_begins(problem, tmp_path):
    class Laws:
        def propose(self, context, count):
            return []

    (tmp_path / "empty.p").write_text("t : type.")
    for overrides, more, message in [
        (["goals=nowhere.txt"], {}, "goals: there is no file"),
        ([f"goals={tmp_path / 'empty.p'}"], {}, "has no goal"),
        ([f"goals={problem}", "theory=nat-add"], {}, "a theory of its own"),
        ([f"goals={problem}", "fixed_benchmark=true"], {}, "not both"),
        ([f"goals={problem}"], {"sources": [Laws()]}, "one of Lemmata's own"),
        (["theory=nat-add"], {"pinned": ["(= z (s z))"]}, "is false"),
    ]:
        with pytest.raises(InputError, match=message):
            Run(*overrides, directory=tmp_path / "run", **more)
    Run(sources=[Laws()], directory=tmp_path / "run")
