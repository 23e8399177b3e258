# No hindsight.
defaults:
  - bootstrap
  - _self_

train_policy_on_hindsight_examples: false
