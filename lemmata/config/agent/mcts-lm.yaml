# Tree search guided by a transformer that learns.
max_mcts_nodes: 1000

policy:
  type: LM
  n_layer: 2
  n_head: 2
  n_embd: 64
  lr: 2e-3
  train_iterations: 40
  batch_size: 3072  # tokens
