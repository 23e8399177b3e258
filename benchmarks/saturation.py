"""What saturation alone proves of the theories in held_out/, each set of laws in one call.

    python benchmarks/saturation.py [SECONDS]

Every proof is checked again, with only the lemmas that it lists.
"""

import sys
import time
from pathlib import Path

from lemmata.logic.scripts import script_text
from lemmata.logic.statement_files import read_statements
from lemmata.logic.theory import Theory
from lemmata.prover.saturation import Derived, Saturation

HELD_OUT = Path(__file__).parent / "held_out"
SLICE = 10_000


def require_proof(theory: Theory, derived: Derived) -> None:
    named = [*derived.lemmas, ("the_goal", derived.proof)]
    scripts = [(name, proof.statement, script_text(proof.script)) for name, proof in named]
    if refusal := theory.engine.check_lemmas(scripts):
        sys.exit(refusal)


def measure(path: Path, seconds: float) -> str:
    theory = Theory.load(path)
    goals = read_statements(path.with_suffix(".txt"), theory)
    names = {theory.canonical(goal.text): goal.name for goal in goals}
    started, last = time.process_time(), 0.0
    saturation = Saturation(theory, list(names), "lemma_")
    proved: list[Derived] = []
    while not saturation.is_done() and time.process_time() - started < seconds:
        if found := saturation.advance(SLICE):
            proved, last = proved + found, time.process_time() - started
    for derived in proved:
        require_proof(theory, derived)
        del names[derived.proof.statement]
    left = ", ".join(names.values()) or "none"
    return f"{path.stem}: {len(proved)} of {len(goals)}, the last after {last:.2f} s; open: {left}"


if __name__ == "__main__":
    for each in sorted(HELD_OUT.glob("*.p")):
        print(measure(each, float(sys.argv[1]) if sys.argv[1:] else 10), flush=True)
