# What `make run` runs: about three minutes on two cores.
defaults:
  - bootstrap
  - _self_

iterations: 6
n_conjectures: 200

agent:
  max_mcts_nodes: 200
  policy:
    n_embd: 64
    train_iterations: 150
