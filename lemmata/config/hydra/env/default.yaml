# @package _global_
# Hydra reads this before any other config, a user's own too, so each may override it.
defaults:
  - /lemmata_defaults@_global_
  - override /hydra/job_logging: stderr
  - _self_

hydra:
  job:
    name: bootstrap
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S}
  # The run writes .hydra itself, once it holds the directory's lock.
  output_subdir: null
