# Tree search with the uniform policy. Nothing is learned.
defaults:
  - mcts-lm
  - _self_

policy:
  type: Uniform
