# What `make run` runs: about three minutes on two cores.
defaults:
  - bootstrap
  - _self_

iterations: 11
n_conjectures: 800

agent:
  max_mcts_nodes: 200
  policy:
    n_embd: 64
    train_iterations: 130
