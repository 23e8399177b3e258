from pathlib import Path

import pytest

from lemmata import InputError
from lemmata.logic.theory import shipped_theories
from lemmata.loop.compose import compose_config


def config(*overrides):
    return compose_config("bootstrap", overrides).config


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
    composed = compose_config("bootstrap.yaml", [f"theory.path={path}", "hydra.run.dir=2026_03"])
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
        ("iterations=many", "iterations"),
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
