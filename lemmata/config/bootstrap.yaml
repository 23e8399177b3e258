# The teacher's settings. docs/configuration.md lists the further keys.
defaults:
  - agent: mcts-lm
  - theory: propositional-logic
  - _self_

task: teacher
seed: 0

iterations: null  # 5, or with a time budget as many as fit
time_budget: null  # seconds
n_conjectures: 200
proof_search_timeout: null  # seconds for one statement

# Percentiles of the proofs' log-probabilities, hardest first.
difficulty_buckets:
  - hard: 20
  - easy: 50
  - triv: 100
normalize_logprob: false

train_policy_on_hindsight_examples: true
freeze_conjecturer: false

hydra:
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S}
