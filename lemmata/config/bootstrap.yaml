# Every key has its default already: `lemmata bootstrap --cfg job` prints them, and
# docs/configuration.md says what they mean.
defaults:
  - agent: mcts-lm
  - theory: propositional-logic
  - _self_
