# What `make run` runs: about three minutes on two cores.
defaults:
  - bootstrap
  - _self_

iterations: 10
n_conjectures: 500

library:
  max_lemmas: 128

agent:
  policy:
    train_iterations: 100
