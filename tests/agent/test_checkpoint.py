import pickle

import pytest
import torch

from lemmata import Agent, InputError, Theory, prove
from lemmata.agent.settings import Shape


def make(seed=0):
    return Agent.create(Theory.load("nat-add"), ["hard", "fail"], Shape(1, 2, 32), seed)


def test_a_checkpoint_is_plain_versioned_and_whole(tmp_path):
    agent = make()
    agent.save(tmp_path / "0.pt")
    stored = torch.load(tmp_path / "0.pt", weights_only=True)
    assert stored["format_version"] == 1
    assert stored["theory"]["source"] == agent.theory.source
    assert Agent.load(tmp_path / "0.pt").to_bytes() == agent.to_bytes() != make(1).to_bytes()


def test_a_run_directory_gives_its_newest_checkpoint(tmp_path):
    for number in (2, 10, 9):
        make(number).save(tmp_path / f"{number}.pt")
    assert Agent.load(tmp_path).to_bytes() == make(10).to_bytes()


def test_what_is_no_checkpoint_is_refused(tmp_path):
    def saved(content):
        torch.save(content, tmp_path / "scratch")
        return (tmp_path / "scratch").read_bytes()

    whole = make().to_bytes()
    (tmp_path / "whole.pt").write_bytes(whole)
    stored = torch.load(tmp_path / "whole.pt", weights_only=True)
    for content, cause in [
        (b"", "no Lemmata checkpoint"),
        (b"nat : type.", "no Lemmata checkpoint"),
        (whole[: len(whole) // 2], "damaged"),
        (pickle.dumps(Shape(1, 1, 1)), "pickled"),
        (saved({"weight": torch.zeros(1)}), "a torch file, but no Lemmata checkpoint"),
        (saved(stored | {"format_version": 99}), "format version 99"),
        (saved(stored | {"weights": {}}), "damaged"),
    ]:
        (tmp_path / "bad.pt").write_bytes(content)
        with pytest.raises(InputError, match=cause):
            Agent.load(tmp_path / "bad.pt")
    with pytest.raises(InputError, match="holds no checkpoint"):
        Agent.load(tmp_path)
    with pytest.raises(InputError, match="there is no checkpoint"):
        Agent.load(tmp_path / "absent.pt")


def test_an_agent_of_another_theory_is_refused():
    with pytest.raises(InputError, match=r"another theory.*`nat-add`.*`nat-mul`"):
        prove(Theory.load("nat-mul"), "(= z z)", agent=make())


def test_comments_theorems_and_premises_do_not_make_another_theory(theory_from):
    source = Theory.load("nat-add").source + "/* more */ theorem t : (= z z) { }"
    theory = theory_from(source, ["rewrite", "+_z", "t"])
    assert prove(theory, "(= (+ (+ z z) z) z)", agent=make()).status == "proved"
