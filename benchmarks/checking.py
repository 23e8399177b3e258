"""How fast `lemmata check` is on proofs that search finds, on one core."""

import tempfile
from pathlib import Path

from measuring import run_measured

from lemmata.logic.scripts import Theorem, peano_file
from lemmata.logic.theory import Theory
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.results import proofs_of
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

THEORIES = ("propositional-logic", "nat-mul", "groups")
COUNTS = (1, 1_000, 10_000)


def found_theorems(theory: Theory, count: int) -> list[Theorem]:
    """Distinct ones, so that the kernel's caches get no unfair help."""
    theorems: dict[str, Theorem] = {}
    for statement in new_conjectures(theory, None, 100 * count, seed=0):
        for proof in proofs_of(
            search(theory, [statement], SearchSettings(expansions=100, big_steps=False), None)[0]
        ):
            theorems[proof.statement] = Theorem(f"t{len(theorems)}", proof.statement, proof.script)
        if len(theorems) >= count:
            break
    return list(theorems.values())


def main() -> None:
    print("| Theory | Theorems | Seconds | Peak MB | Proofs a second |")
    print("|---|---|---|---|---|")
    for name in THEORIES:
        theory = Theory.load(name)
        theorems = found_theorems(theory, max(COUNTS))
        for count in COUNTS:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "proofs.p")
                path.write_text(peano_file(theory, theorems[:count]))
                seconds, megabytes, _ = min(run_measured("check", str(path)) for _ in range(5))
            rate = f"{count / seconds:,.0f}"
            print(f"| {name} | {count:,} | {seconds:.2f} | {megabytes:.0f} | {rate} |", flush=True)


if __name__ == "__main__":
    main()
