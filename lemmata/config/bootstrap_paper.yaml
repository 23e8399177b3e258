# The paper's method and scale. It is meant for a GPU.
defaults:
  - bootstrap
  - _self_

iterations: 5
n_conjectures: 200

library:
  enabled: false
refutation:
  enabled: false
sources:
  subgoals: false
  pairs: false
  retries: false

agent:
  max_mcts_nodes: 1000
  search:
    hint_share: 0
    big_steps: false
  policy:
    network: transformer
    n_layer: 8
    n_head: 6
    n_embd: 288
    lr: 3e-4
    train_iterations: 2000
    batch_size: 10000
