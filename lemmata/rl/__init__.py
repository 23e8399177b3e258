"""Whole Lean proofs as a reward for language models.

The names in `__all__` are public, as is `lemmata.rl.atropos`. Other submodules are internal.
"""

from lemmata.rl.lean_problem import LeanProblem
from lemmata.rl.problems import load_problems
from lemmata.rl.reward import ProofReward
from lemmata.rl.verifier import Verdict, Verifier

__all__ = ["LeanProblem", "ProofReward", "Verdict", "Verifier", "load_problems"]
