# 800 conjectures an iteration, and more training steps.
defaults:
  - bootstrap
  - _self_

n_conjectures: 800

agent:
  policy:
    train_iterations: 400
