# Addition and multiplication, with 800 conjectures an iteration.
defaults:
  - bootstrap_nat_mul
  - _self_

n_conjectures: 800
