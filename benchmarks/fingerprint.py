"""Prints a hash of the outcomes, examples and weights of short seeded runs, a line a theory.

A change that only moves code prints the same lines before and after, on one kind of CPU.
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

THEORIES = Path(__file__).parents[1] / "lemmata" / "theories"
ORDERS = Path(__file__).parents[1] / "tests" / "conformance" / "theories" / "orders.p"
RUN = [
    "iterations=3",
    "n_conjectures=48",
    "workers=1",
    "evaluation.enabled=false",
    "job.report=false",
    "agent.max_mcts_nodes=200",
    "agent.policy.n_embd=32",
    "agent.policy.train_iterations=8",
    "agent.policy.precision=fp32",
    "agent.policy.train_threads=1",
]
FILES = ("outcomes_2.json", "examples_2.json", "library.p", "3.pt")


def main() -> None:
    paths = [
        THEORIES / f"{name}.p" for name in ("propositional-logic", "nat-mul", "groups", "lists")
    ]
    paths.append(ORDERS)
    with tempfile.TemporaryDirectory() as folder:
        sweep = [
            "--multirun",
            f"theory.path={','.join(map(str, paths))}",
            f"hydra.sweep.dir={folder}",
        ]
        command = [sys.executable, "-m", "lemmata", "bootstrap", *sweep, *RUN, *sys.argv[1:]]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        for number, path in enumerate(paths):
            contents = (Path(folder, str(number), name).read_bytes() for name in FILES)
            print(*(hashlib.sha256(each).hexdigest()[:10] for each in contents), path.stem)


if __name__ == "__main__":
    main()
