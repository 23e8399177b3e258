# For tens of worker processes and a long run: docs/cluster.md says how to size it for yours.
defaults:
  - bootstrap
  - _self_

lag: 1
iterations: 200
n_conjectures: 4096

outcomes:
  cumulative: false
evaluation:
  every: 5

agent:
  max_mcts_nodes: 20000
  policy:
    train_iterations: 100
