"""Random theories to learn from: programs, algebras and logics. None is taken from any problem."""
