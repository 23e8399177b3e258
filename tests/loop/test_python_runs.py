"""`Run`, and the plug-ins that it takes."""

import itertools
import random
import subprocess
import sys

import pytest
from conftest import ROOT, TINY_RUN, UNIFORM_RUN, assert_same_run, lemmata, read, same_sums

from examples.plugins.about import About
from examples.plugins.converses import Converses
from examples.plugins.usefulness import Usefulness, form
from lemmata import InputError, Run, Theory
from lemmata.run.monitoring.objective import FIELDS

pytestmark = pytest.mark.slow
ZERO_ADD = "[('a : nat) -> (= (+ z 'a) 'a)]"


def uniform(directory, *overrides, **options):
    return Run(*UNIFORM_RUN, *overrides, directory=directory, **options)


def outcomes_of(run):
    return [each for iteration in run for each in iteration.outcomes]


@same_sums
def test_a_run_that_is_left_early_resumes_to_what_the_command_makes(finished_run, tmp_path):
    seen = []
    run = Run(*TINY_RUN, directory=tmp_path, callbacks=[seen.append])
    for iteration in run:
        assert seen == [iteration] and (tmp_path / "1.pt").read_bytes() == run.agent.to_bytes()
        break
    assert (iteration.number, [iteration.metrics]) == (0, read(tmp_path / "metrics.jsonl"))
    assert [each.to_json() for each in iteration.outcomes] == read(tmp_path / "outcomes_0.json")
    assert set(iteration.metrics) == {"iteration", "first_evaluation", *FIELDS}
    with pytest.raises(InputError, match="resume=True"):
        Run(*TINY_RUN, directory=tmp_path)
    again = Run("job.report=true", directory=tmp_path, resume=True)
    assert [each.number for each in again] == [1] and list(again) == []
    assert_same_run(tmp_path, finished_run[0])
    offered = [each["name"] for each in read(tmp_path / "library.json") if each["is_offered"]]
    assert [lemma.name for lemma in again.library] == offered != []
    scores = read(tmp_path / "metrics.jsonl")[-1]["evaluation"].values()
    assert again.metric == sum(each["proved"] for each in scores)
    assert (tmp_path / "report.html").exists()


def test_a_script_needs_no_guard_and_may_be_a_hydra_application_itself(tmp_path):
    (tmp_path / "script.py").write_text(f"""
import hydra
from lemmata import Run

@hydra.main(version_base="1.3")
def main(_):
    for seed in "01":
        print([each.number for each in Run(*{UNIFORM_RUN}, "seed=" + seed, "iterations=1")])
    print(hydra.core.hydra_config.HydraConfig.get().job.name)

main()
""")
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert printed.split() == ["[0]", "[0]", "script"]
    assert len(list(tmp_path.glob("outputs/*/1.pt"))) == 2


class Listed:
    share = 0.5

    def __init__(self, *proposals):
        self.proposals, self.contexts = proposals, []

    def propose(self, context, count):
        self.contexts.append((context, count))
        return self.proposals


def test_a_sources_proposals_are_read_sifted_and_named_after_it(tmp_path, capsys):
    foreign = Theory.load("groups").statement("(= id id)")
    proposals = ["(s z)", foreign, None, "(= z (s z))", "(= (+ z 'n) 'n)", ZERO_ADD, "(= z z)"]
    mine = Listed(*proposals)
    filters = {"open": lambda statement: statement.size > 3}
    first, second = uniform(
        tmp_path, "sources.first_share=1", sources={"mine": mine}, filters=filters
    )
    own = {each.problem: each.status for each in first.outcomes if each.source == "mine"}
    assert own == {ZERO_ADD: "proved", "(= z (s z))": "refuted"}
    assert first.metrics["dropped"]["mine"] == {"ill_typed": 3, "refuted": 1, "open": 1}
    assert second.metrics["dropped"]["mine"] == {"ill_typed": 3, "settled": 2, "open": 1}
    assert first.metrics["conjectures"] == 24 and first.metrics["dropped"]["model"]["open"] > 0
    assert "mine proposed 3 ill-typed statement(s):\n  (s z) (" in capsys.readouterr().err
    context, count = mine.contexts[1]
    assert (context.number, count, context.theory.name) == (1, 12, "nat-add")
    assert context.seed != mine.contexts[0][0].seed and context.agent.theory is context.theory
    assert ZERO_ADD in [lemma.statement for lemma in context.library]


def test_a_lag_poses_from_an_older_state_and_nothing_that_is_still_out(tmp_path):
    class Witness:
        def propose(self, context, count):
            seen[context.number] = context.agent.to_bytes()
            return []

    seen, whole, extended = {}, tmp_path / "whole", tmp_path / "extended"
    iterations = list(uniform(whole, "lag=2", "iterations=4", sources=[Witness()]))
    assert all(seen[n] == (whole / f"{max(n - 2, 0)}.pt").read_bytes() for n in range(4))
    assert seen[3] != seen[2] and 0 < iterations[0].metrics["busy"] <= 1
    posed = [row["conjectures"] for row in read(whole / "log.jsonl") if "conjectures" in row]
    assert len({text for each in posed[:3] for text in each}) == 3 * 24
    assert [any(e.lemmas for e in each.outcomes) for each in iterations] == [False] * 3 + [True]
    for count in (1, 4):
        list(uniform(extended, "lag=2", f"iterations={count}", sources=[Witness()], resume=True))
    assert_same_run(extended, whole)


def test_pairs_are_posed_even_if_the_conjecturer_has_no_place_left(tmp_path):
    numerals = Listed(
        *(f"(= (+ z {n}) {n})" for n in ("(s " * k + "z" + ")" * k for k in range(30)))
    )
    numerals.share = 0.85
    [iteration] = uniform(tmp_path, "iterations=1", sources=[numerals])
    assert set(iteration.metrics["sources"]) == {"listed", "pair"}


def test_a_source_alone_and_endless_beside_fixed_statements(tmp_path):
    class Helper:
        def propose(self, context, count):
            return itertools.cycle([*context.goals, ZERO_ADD])

    (tmp_path / "goals").write_text("comm. (= (+ 'a 'b) (+ 'b 'a))")
    aimed = [f"fixed_statements_path={tmp_path}/goals", "train_on_fixed_statements=true"]
    for overrides, first in ((aimed, ["fixed"]), (["sources.model=false"], [])):
        [iteration] = uniform(
            tmp_path / str(len(first)), "iterations=1", *overrides, sources=[Helper()]
        )
        sources = [each.source for each in iteration.outcomes if each.source != "hindsight"]
        assert sources == [*first, "helper"]


def test_a_scorer_decides_what_is_hard(tmp_path):
    plenty = ["iterations=1", "theory=propositional-logic", "n_conjectures=80"]
    [iteration] = uniform(tmp_path, *plenty, scorer=lambda each: each.statement.size)
    ranked = sorted((e for e in iteration.outcomes if e.proof), key=lambda e: e.statement.size)
    labels = [label for label, _ in itertools.groupby(each.difficulty for each in ranked)]
    assert labels == ["triv", "easy", "hard"]
    with pytest.raises(InputError, match="scorer must give a finite number"):
        list(uniform(tmp_path / "none", scorer=lambda each: None))


class Dice:
    """Source, scorer and callback, whose every call changes its state. One of them may fail."""

    def __init__(self, fatal=None):
        self.random, self.calls, self.fatal = random.Random(0), [], fatal

    def roll(self, *call):
        if call == self.fatal:
            raise InputError("unlucky")
        self.calls.append(call)
        return self.random.randrange(1, 9)

    def propose(self, context, count):
        numeral = "(s " * (depth := self.roll("propose", context.number)) + "z" + ")" * depth
        self.last = context.theory.statement(f"(= (+ {numeral} 'a) (+ 'a {numeral}))")
        return [self.last]

    def observe(self, outcomes):
        self.roll("observe", outcomes[0].iteration)

    def __call__(self, given):
        if hasattr(given, "metrics"):
            return self.roll("callback", given.number) + self.roll(repr(given.outcomes))
        return self.roll("score", given.iteration)

    def state_dict(self):
        return {
            "random": self.random.getstate(),
            "calls": self.calls,
            "last": getattr(self, "last", None),
        }

    def load_state_dict(self, state):
        self.random.setstate(state["random"])
        self.calls, self.last = state["calls"], state["last"]


def test_plug_ins_with_a_state_resume_exactly_after_an_exception_in_any_of_them(tmp_path, capsys):
    def run(name, dice):
        plugins = {"sources": [dice], "scorer": dice, "callbacks": [dice]}
        return uniform(tmp_path / name, resume=True, **plugins)

    list(run("whole", whole := Dice()))
    for fatal in [("callback", 0), ("propose", 1), ("score", 1), ("observe", 1), ("callback", 1)]:
        with pytest.raises(InputError, match="unlucky") as stop:
            list(run("broken", Dice(fatal)))
        assert "raised by the plug-in" in stop.value.__notes__[0]
    last = Dice()
    assert [each.number for each in run("broken", last)] == [1]
    assert last.state_dict() == whole.state_dict()
    assert_same_run(tmp_path / "broken", tmp_path / "whole")
    called = tmp_path / "broken" / "state" / "called_2.msgpack"
    called.write_bytes(called.read_bytes()[:-1])
    last = Dice()
    assert [each.number for each in run("broken", last)] == [1]
    assert last.state_dict() == whole.state_dict() and "is damaged" in capsys.readouterr().err
    list(uniform(tmp_path / "whole", resume=True))
    assert "without these plug-ins" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("plugins", "cause"),
    [
        ({"sources": [Converses]}, r"give an object, Converses\(\)"),
        ({"sources": [print]}, "no method propose"),
        ({"sources": {"pair": Converses()}}, "choose another"),
        ({"sources": Converses()}, "must be a list"),
        ({"filters": ["short"]}, "cannot be called"),
    ],
)
def test_what_is_no_plug_in_is_refused(tmp_path, plugins, cause):
    with pytest.raises(InputError, match=cause):
        uniform(tmp_path, **plugins)


def test_a_state_that_would_need_an_import_is_refused_before_the_first_iteration(tmp_path):
    source = Converses()
    source.waiting = [About("z")]
    with pytest.raises(InputError, match=r"sources\.converses cannot be stored"):
        list(uniform(tmp_path, sources=[source]))
    assert not (tmp_path / "log.jsonl").exists()


def test_the_example_of_converses(tmp_path):
    overrides = ["theory=propositional-logic", "n_conjectures=60"]
    first, second = uniform(tmp_path, *overrides, sources=[Converses()])
    theorems = {
        (*e.statement.hypotheses, e.statement.conclusion) for e in first.outcomes if e.proof
    }
    converses = [each.statement for each in second.outcomes if each.source == "converses"]
    assert converses and all((each.conclusion, *each.hypotheses) in theorems for each in converses)


def test_the_example_of_usefulness(tmp_path):
    run = uniform(
        tmp_path,
        "iterations=3",
        "n_conjectures=40",
        "agent.max_mcts_nodes=300",
        scorer=Usefulness(),
    )
    *earlier, last = run
    cited = {form(lemma) for each in outcomes_of(earlier) for lemma in each.lemmas}
    hardest = [each.statement for each in last.outcomes if each.difficulty == "hard"]
    assert hardest and all(form(each) in cited for each in hardest)


def test_the_example_of_a_filter_from_the_command_line(tmp_path):
    named = ["+plugins.filters.about._target_=examples.plugins.about.About"]
    named += ["+plugins.filters.about.symbol=s", "+plugins.filters.about.max_size=9"]
    place = f"hydra.run.dir={tmp_path}"
    subprocess.run(["lemmata", "bootstrap", *UNIFORM_RUN, *named, place], cwd=ROOT, check=True)
    posed = [each for row in read(tmp_path / "log.jsonl") for each in row.get("conjectures", [])]
    assert posed and all(map(About("s", 9), Theory.load("nat-add").statements(posed)))


def test_the_examples_are_short():
    lengths = [len(path.read_text().splitlines()) for path in ROOT.glob("examples/plugins/*.py")]
    assert len(lengths) == 3 and max(lengths) < 40


IDEAS = """
import os
from torch import nn
from lemmata.plugins import Network, register_network

class Mixer(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.linear = nn.Linear(width, width)

    def forward(self, x, attend):
        return x + self.linear(x)

@register_network("mixer")
class Mixing(Network):
    def block(self, width, heads):
        return Mixer(width)

class Once:
    def propose(self, context, count):
        return [f"(= (+ z z) z)"] * (count == 12)

def short(statement, limit):
    return statement.size <= limit

def fragile(iteration):
    open("needed")
"""


def test_a_config_names_plug_ins_and_a_network_in_the_current_folder(tmp_path):
    (tmp_path / "ideas.py").write_text(IDEAS)
    overrides = [*TINY_RUN, "theory=nat-add", "evaluation.enabled=false", "hydra.run.dir=run"]
    overrides += ["plugins.imports=[ideas]", "agent.policy.network=mixer"]
    overrides += ["+plugins.sources.once._target_=ideas.Once", "+plugins.sources.once.share=0.5"]
    overrides += ["+plugins.filters.short={_target_: ideas.short, limit: 12}"]
    overrides += ["+plugins.callbacks.fragile._target_=ideas.fragile"]

    def run(*arguments):
        return lemmata(*arguments, cwd=tmp_path)

    stopped = run("bootstrap", *overrides)
    assert stopped.returncode == 1 and 'ideas.py", line' in stopped.stderr
    assert "+continue=run" in stopped.stderr
    resumed = run("bootstrap", "+continue=run", "plugins.callbacks.fragile=null")
    assert resumed.returncode == 0, resumed.stderr
    first, second = read(tmp_path / "run" / "metrics.jsonl")
    assert first["sources"]["once"]["proved"] == 1 and second["dropped"]["model"]["short"] > 0
    assert first["counts"]["error"] == 0 and second["losses"]["policy"] > 0
    # A checkpoint only names its network.
    refused = run("prove", "--agent", "run", ZERO_ADD)
    assert refused.returncode == 2 and "no network is registered as `mixer`" in refused.stderr
    assert "proved 1 of 1" in run("prove", "--agent", "run", "--import", "ideas", ZERO_ADD).stdout


# Only infinite models satisfy it.
FORK = """
nat : type. z : nat. s : [nat -> nat]. false : prop.
= : [nat -> nat -> prop].
distinct : [('a : nat) -> (= (s 'a) z) -> false].
injective : [('a : nat) -> ('b : nat) -> (= (s 'a) (s 'b)) -> (= 'a 'b)].
absurd : [false -> ('p : prop) -> 'p].
#forward gone.
"""


def test_a_forks_theory_runs_and_is_told_what_is_ignored_or_missing(tmp_path, capsys):
    theory, run = tmp_path / "fork.p", tmp_path / "run"
    theory.write_text(FORK)
    assert outcomes_of(uniform(run, "iterations=1", f"theory.path={theory}"))
    said = capsys.readouterr().err
    assert "#forward" in said and "`gone`" in said and "No small finite model of fork" in said
    theory.write_text(FORK + "one : nat.")
    assert outcomes_of(Run("iterations=2", directory=run, resume=True))
    assert "fork.p has changed since this run began" in capsys.readouterr().err
