# What `make agent` runs: docs/many-theories.md says what it makes, and how long it takes.
defaults:
  - bootstrap
  - _self_

# A theory that is named three times is visited three times in a round.
theories:
  - outputs/generated
  - propositional-logic
  - propositional-logic
  - propositional-logic
  - groups
  - groups
  - groups
  - groups-general
  - groups-general
  - groups-general
  - nat-add
  - nat-mul
  - lists
iterations_per_theory: 2
iterations: 490
n_conjectures: 64
max_conjecture_tokens: 32
# An expansion of a program can cost a hundred of a logic, and teaches no more.
proof_search_timeout: 0.1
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
    n_layer: 3
    n_head: 3
    n_embd: 96
    # A round of 12 steps ends its warm-up at half of this.
    lr: 4e-3
    train_iterations: 12
