# What `make agent` runs: docs/many-theories.md says what it makes, and how long it takes.
defaults:
  - bootstrap
  - _self_

# Each entry is visited once. So a theory is learned without lemmas, unless it is named again.
theories: [
  outputs/generated,
  outputs/programs, outputs/programs, outputs/programs, outputs/programs,
  propositional-logic, propositional-logic, propositional-logic, propositional-logic,
  propositional-logic, propositional-logic, propositional-logic, propositional-logic,
  propositional-logic, propositional-logic, propositional-logic, propositional-logic,
  propositional-logic, propositional-logic, propositional-logic, propositional-logic,
  groups, groups, groups, groups, groups, groups, groups, groups, groups, groups,
  groups-general, groups-general, groups-general, groups-general, groups-general, groups-general,
  groups-general, groups-general, groups-general, groups-general, groups-general, groups-general,
  nat-add, nat-add, nat-mul, nat-mul, nat-mul, nat-mul, nat-mul, lists, lists, lists, lists, lists,
]
iterations_per_theory: 1
iterations: 680
imitate_forward_hindsight: false
n_conjectures: 64
max_conjecture_tokens: 32
# An expansion of a program can cost a hundred of a logic, and teaches no more.
proof_search_timeout: 0.15
difficulty_buckets: [{hard: 50}, {easy: 70}, {triv: 100}]

sources:
  laws: true
  first_share: 0.5

outcomes:
  cumulative: false
job:
  report: false

agent:
  max_mcts_nodes: 400
  policy:
    # A round of 14 steps ends its warm-up at half of this.
    lr: 4e-3
    train_iterations: 14
