"""The verifier against one `lean` process per proof, and its memory over many proofs."""

import argparse
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
from environments import megabytes
from library_replay import compile_cold
from measuring import print_table

from lemmata.cluster.cores import count_cores
from lemmata.rl import LeanProblem, Verifier, load_problems

# Each proof has a statement of its own, so that no cache answers for Lean.
STATEMENT = "theorem t{n} (p{n} q : Prop) : p{n} ∧ q → q ∧ p{n} := by"
PROOF = "  intro h\n  constructor\n  exact h.2\n  exact h.1"
# As in miniF2F, only the clock ends a proof.
UNLIMITED = "set_option maxHeartbeats 0"
TURNS = 5

Pair = tuple[LeanProblem, str]


def four_tactics(number: int) -> Pair:
    return LeanProblem("t", STATEMENT.format(n=number)), PROOF


def built_in() -> list[Pair]:
    proofs = ((each, (each.proof or "").replace("\n", "\n  ")) for each in load_problems())
    return [(problem, f"  {proof}") for problem, proof in proofs]


def warm_rate(verifier: Verifier, pairs: list[Pair]) -> float:
    started = time.perf_counter()
    assert all(list(verifier.verify_many(pairs)))
    return len(pairs) / (time.perf_counter() - started)


def cold_rate(pairs: list[Pair]) -> float:
    files = [f"{problem.header}\n{problem.formal_statement}\n{proof}\n" for problem, proof in pairs]
    started = time.perf_counter()
    with ThreadPoolExecutor(count_cores()) as threads:
        assert all(list(threads.map(compile_cold, ["lean"] * len(files), files)))
    return len(pairs) / (time.perf_counter() - started)


def throughput() -> None:
    short = [four_tactics(number) for number in range(1000)]
    sets = {"Four tactics": (short, short[:10]), "The built-in set": (built_in() * 10, built_in())}
    rows = []
    with Verifier() as verifier:
        print(f"cores: {count_cores()}; sandbox: {verifier.is_sandboxed}; median of {TURNS} turns")
        warm_rate(verifier, short[:50])
        for name, (many, few) in sets.items():
            # In turns, so that a change in the machine's load meets both alike.
            turns = [(warm_rate(verifier, many), cold_rate(few)) for _ in range(TURNS)]
            warm, cold = map(statistics.median, zip(*turns, strict=True))
            rows.append([name, f"{warm:.0f}", f"{cold:.2f}", f"{warm / cold:.0f}"])
    print_table(["Proofs", "Verifier, a second", "`lean`, a second", "Ratio"], rows)


def memory() -> None:
    """One proof in 100 never ends. The last thousands also hold some that ignore the clock."""

    def answer(number: int) -> str:
        if number >= 8000 and number % 500 == 250:
            return "sleep 100000000"
        return "repeat skip" if number % 100 == 50 else "sorry" if number % 4 == 1 else PROOF

    counts: Counter[str] = Counter()
    seen: set[int] = set()
    rows = []
    with Verifier(timeout=0.25) as verifier:
        for start in range(0, 10_000, 1000):
            numbers = range(start, start + 1000)
            pairs = (
                (LeanProblem("t", STATEMENT.format(n=n), UNLIMITED), answer(n)) for n in numbers
            )
            counts.update(verdict.status for verdict in verifier.verify_many(pairs))
            family = psutil.Process().children(recursive=True)
            seen |= {each.pid for each in family if each.name().startswith("lean-server")}
            rows.append([start + 1000, f"{megabytes():.0f}", len(seen)])
    print_table(["Proofs", "MB in all", "Lean processes seen so far"], rows)
    print(", ".join(f"{count} {status}" for status, count in counts.items()))


def main() -> None:
    parts = {each.__name__: each for each in (throughput, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="default: both")
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else parts:
        parts[name]()


if __name__ == "__main__":
    main()
