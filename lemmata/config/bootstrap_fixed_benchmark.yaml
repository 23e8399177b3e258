# Evaluates agent_path on the statement sets of its theory, or on fixed_statements_path.
defaults:
  - bootstrap
  - _self_

fixed_benchmark: true
