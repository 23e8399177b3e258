# Addition and multiplication.
defaults:
  - bootstrap
  - override theory: nat-mul
  - _self_
