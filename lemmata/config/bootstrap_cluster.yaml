# For tens of worker processes and a long run: docs/cluster.md says how to size it for yours.
defaults:
  - bootstrap
  - _self_

lag: 1
iterations: 200
n_conjectures: 2048

outcomes:
  cumulative: false
evaluation:
  every: 5

# Retries with a far larger budget than the rest would make the tasks that all wait for.
sources:
  first_share: 0.5

agent:
  max_mcts_nodes: 12000
  policy:
    train_iterations: 100
