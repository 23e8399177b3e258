"""Lean files and goals as problems for `solve`, and its proofs as Lean source."""
