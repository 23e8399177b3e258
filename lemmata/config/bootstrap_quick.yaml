# What `make run` runs: about two minutes on two cores.
defaults:
  - bootstrap
  - _self_

iterations: 5
n_conjectures: 500

library:
  max_lemmas: 128

agent:
  policy:
    train_iterations: 100
