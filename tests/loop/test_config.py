from pathlib import Path

import pytest
from conftest import configured

from lemmata import Agent, InputError, Run
from lemmata.logic.theory import shipped_theories
from lemmata.run.config.compose import plan


def config(*overrides):
    return configured(*overrides).config


@pytest.mark.parametrize("name", shipped_theories())
def test_every_theory_has_a_config(name):
    assert config(f"theory={name}").theory.load().name == name


@pytest.mark.parametrize("plus", ["", "+", "++"])
def test_keys_are_set_with_or_without_a_plus(plus):
    chosen = config(f"{plus}time_budget=60", f"{plus}agent.search.max_moves=9", f"{plus}seed=3")
    assert (chosen.time_budget, chosen.agent.search.max_moves, chosen.seed) == (60, 9, 3)


def test_overrides_as_users_type_them():
    chosen = config("theory=nat-mul", "theory.premises=[eq_refl, rewrite, +_z, *_s]", "agent=mcts")
    assert chosen.theory.load().premises == ["eq_refl", "rewrite", "+_z", "*_s"]
    assert chosen.agent.policy.shape() is None
    buckets = config("difficulty_buckets=[{hard: 10.5}, {rest: 100}]").difficulty_buckets
    assert buckets == [{"hard": 10.5}, {"rest": 100}]
    path = "my théorie (1), it's.p"
    composed = configured(f"theory.path={path}", "hydra.run.dir=2026_03", name="bootstrap.yaml")
    assert (composed.config.theory.path, composed.run_dir) == (path, Path("2026_03"))


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("iteratons=3", "unknown config key `iteratons`; did you mean `iterations`"),
        ("+agent.policy.n_layers=3", "did you mean `agent.policy.n_layer`"),
        ("max_mcts_nodes=3", "did you mean `agent.max_mcts_nodes`"),
        ("agent.policy={n_lay: 3}", "unknown config key `agent.policy.n_lay`"),
        ("hydra.run.dri=x", "hydra.run.dri"),
        ("theory=grops", "unknown theory `grops`; did you mean `groups`"),
        ("theory=mine.p", "theory.path=mine.p"),
        ("iterations=many", "iterations must be a whole number, not many"),
        ("agent.search.discount=2", "discount must be at most 1"),
        ("agent.policy.lr=nan", "lr must be a positive number"),
        ("seed=null", "seed must be a whole number, not null"),
        ("seed=${nope}", "bad value for seed"),
        ("hydra/launcher=jobli", "did you mean `joblib`"),
        ("iterations", "key=value"),
        ("seed=1,2", "several values"),
        ("seed=[", "cannot read the override"),
        ("n_conjectures=0", "n_conjectures must be at least 1"),
        ("time_budget=-5", "time_budget must be a positive number"),
        ("agent.policy.n_head=3", "multiple of"),
        ("agent.policy.type=GPT", "LM or Uniform"),
        ("agent.policy=3", "policy"),
        ("theory.premises=rewrite", "theory.premises"),
        ("difficulty_buckets=[{hard: 20}, {easy: 90}]", "must reach 100, but end at 90"),
        ("difficulty_buckets=[{hard: 20, easy: 100}]", "one-entry maps"),
        ("difficulty_buckets=[{fail: 100}]", "distinct names"),
        ("difficulty_buckets=[]", "one-entry maps"),
    ],
)
def test_a_mistake_is_named(override, cause):
    with pytest.raises(InputError, match=cause):
        config(override)


@pytest.mark.parametrize(
    ("name", "theory", "conjectures", "hindsight"),
    [
        ("bootstrap_NoHER", "propositional-logic", 200, False),
        ("bootstrap_nat_mul", "nat-mul", 200, True),
        ("bootstrap_nat_mul_800.yaml", "nat-mul", 800, True),
        ("bootstrap_800_moreupdates", "propositional-logic", 800, True),
        ("bootstrap_paper", "propositional-logic", 200, True),
    ],
)
def test_named_configs(name, theory, conjectures, hindsight):
    chosen = configured(name=name).config
    assert (chosen.theory.name, chosen.n_conjectures) == (theory, conjectures)
    assert chosen.train_policy_on_hindsight_examples == hindsight
    assert configured("theory=lists", name=name).config.theory.name == "lists"


def test_the_papers_model_has_its_size():
    paper = configured(name="bootstrap_paper").config
    agent = Agent.create(paper.theory.load(), [], paper.agent.policy.shape(), 0)
    assert 8.2e6 < sum(weights.numel() for weights in agent.network.parameters()) < 8.8e6


def test_a_time_budget_replaces_the_iterations_of_a_config_but_not_typed_ones():
    assert config().iteration_limit() == 5
    assert configured("time_budget=9", name="bootstrap_quick").config.iteration_limit() is None
    assert config("time_budget=9", "iterations=2").iteration_limit() == 2


@pytest.fixture
def own_configs(tmp_path):
    files = {
        "bootstrap.yaml": "task: teacher\n"
        "defaults: [_self_, {agent: mcts-lm}, {theory: mine}]\n"
        "iterations: 7\njob: {wandb_project: p}\nhydra: {job: {chdir: true}}\n"
        "agent_path: ${hydra:runtime.cwd}/a.pt\n",
        "agent/mcts-lm.yaml": "type: mcts\nexpansions: 5\nmax_mcts_nodes: 77\n"
        "policy: {type: LM, lr: 1e-4, value_prior_weight: 10}\n"
        "defaults: [_self_, {curiosity: constant}]\n",
        "agent/curiosity/constant.yaml": "type: constant\n",
        "theory/mine.yaml": "name: nat-add\npremises: ['rewrite', '+_z']\n",
        "bare.yaml": "n_conjectures: 3\n",
        "derived.yaml": "defaults: [bootstrap_nat_mul_800, _self_]\n",
        "misspelt.yaml": "n_conjetures: 3\n",
        "dotted.yaml": "agent.policy.lr: 1e-3\n",
        "plain.yaml": "theory: groups\n",
        "other.yml": "seed: 1\n",
        "experiment/wide.yaml": "# @package _global_\ndefaults: [{override /theory: lists}]\n"
        "agent: {policy: {n_embd: 128}}\nn_conjectures: ${agent.policy.n_embd}\n",
        "swept.yaml": "defaults: [bootstrap, _self_]\n"
        "hydra: {mode: MULTIRUN, sweeper: {params: {agent.search.exploration: '1,2,-3'}}}\n",
        "broken.yaml": "seed: [\n",
    }
    folder = tmp_path / "my configs, é"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_a_users_config_in_minimos_layout_wins_over_the_shipped_one(own_configs):
    job = configured("agent.max_searches=2", name="bootstrap", folder=own_configs)
    chosen = job.config
    assert (chosen.iterations, chosen.agent.max_mcts_nodes, chosen.agent.policy.lr) == (7, 77, 1e-4)
    assert chosen.theory.load().premises == ["rewrite", "+_z"]
    assert chosen.agent_path == f"{Path.cwd()}/a.pt"
    ignored = "type expansions max_searches curiosity policy.value_prior_weight"
    assert job.warnings[0].endswith(", ".join(f"agent.{key}" for key in ignored.split()))
    assert (
        configured("theory.path=x.p", name="bootstrap", folder=own_configs).config.theory.premises
        is None
    )
    assert (
        configured("theory=groups", name="bare", folder=own_configs).config.theory.name == "groups"
    )
    assert configured(name="derived", folder=own_configs).config.n_conjectures == 800


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("misspelt", "did you mean `n_conjectures`"),
        ("broken", "broken.yaml"),
        ("bar", "`bare`"),
        ("dotted", "write `agent:`, and `policy.lr` indented"),
        ("plain", "`- override theory: groups`"),
        ("other", "rename .*other.yml to other.yaml"),
    ],
)
def test_a_mistake_in_a_users_config_is_named(own_configs, name, cause):
    with pytest.raises(InputError, match=cause):
        configured(name=name, folder=own_configs)


@pytest.mark.parametrize(
    ("name", "encoding", "cause"),
    [("mine.YAML", "utf-8", "rename .* to mine.yaml"), ("mine.yaml", "latin-1", "is not UTF-8")],
)
def test_a_config_that_is_saved_wrongly(name, encoding, cause, tmp_path):
    (tmp_path / name).write_text("iterations: 2  # déjà", encoding=encoding)
    with pytest.raises(InputError, match=cause):
        configured(name=name, folder=tmp_path)


def test_a_multirun_has_a_job_for_each_combination():
    typed = ["theory=glob(gr*)", "seed=range(2)", "theory.premises=[rewrite,eq_refl]"]
    jobs = plan("bootstrap", [*typed, "hydra.sweep.dir=out"], None, multirun=True).jobs
    assert [(job.config.theory.name, job.config.seed, str(job.run_dir)) for job in jobs] == [
        ("groups", 0, "out/0"),
        ("groups", 1, "out/1"),
        ("groups-general", 0, "out/2"),
        ("groups-general", 1, "out/3"),
    ]


def test_a_sweep_in_a_config_is_checked_before_it_starts(own_configs):
    planned = plan("swept", [], own_configs, multirun=False)
    assert planned.is_multirun
    assert [bool(job.mistakes) for job in planned.jobs] == [False, False, True]


def test_an_experiment_is_a_config_group_like_any_other(own_configs):
    chosen = configured("+experiment=wide", "seed=2", name="derived", folder=own_configs).config
    assert (chosen.theory.name, chosen.n_conjectures, chosen.seed) == ("lists", 128, 2)


def test_values_are_converted_as_in_any_hydra_application():
    chosen = config("evaluation.enabled=no", "job.wandb_project=2026", "agent.policy.lr=1", "~seed")
    assert (chosen.evaluation.enabled, chosen.job.wandb_project) == (False, "2026")
    assert (chosen.agent.policy.lr, chosen.seed) == (1.0, 0)


def test_all_mistakes_are_named_together(tmp_path):
    causes = {
        "iteratons=3": "`iteratons`",
        "+agent.policy.n_layers=3": "`agent.policy.n_layers`",
        "seed=[": "`seed=[`",
        "n_conjectures=0": "n_conjectures must",
        "lanes=many": "lanes must",
        "agent=mtcs": "`mtcs`",
        "agent.policy.n_head=3": "multiple of",
        "difficulty_buckets=[]": "difficulty_buckets",
        "fixed_statements_path=absent.txt": "absent.txt",
        "theory.premises=[nope]": "`nope`",
        "job.metric=theorem": "did you mean `theorems`",
        "+plugins.filters.f._target_=absent.Filter": "cannot find `absent.Filter`",
        "agent.policy.network=mine": "no network is registered as `mine`",
        "hydra.job.chdir=true": "use `lemmata bootstrap`",
    }
    with pytest.raises(InputError, match=f"has {len(causes)} mistakes") as refusal:
        Run(*causes, directory=tmp_path / "run")
    assert [cause for cause in causes.values() if cause not in str(refusal.value)] == []
    assert not list(tmp_path.iterdir())
