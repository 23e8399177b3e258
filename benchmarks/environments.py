"""Latency, memory and eviction of the proof environments. Times are medians."""

import argparse
import multiprocessing
import random
import statistics
import tempfile
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import psutil
from library_replay import compile_cold

from lemmata import Theory
from lemmata._peano import Searches
from lemmata.envs import Action, Problem, ProofEnv, ProofEnvPool
from lemmata.prover.settings import SearchSettings

# Each episode has a statement of its own, so that no cache answers for the prover.
STATEMENTS = {
    "lean": "theorem t{n} (p{n} q : Prop) : p{n} ∧ q → q ∧ p{n}",
    "coq": "Theorem t{n} (p{n} q : Prop) : p{n} /\\ q -> q /\\ p{n}.",
    "peano": "[('p{n} : prop) -> ('q : prop) -> (and 'p{n} 'q) -> 'p{n}]",
}
PROOFS = {
    "lean": ["intro h", "constructor", "exact h.2", "exact h.1"],
    "coq": ["intros [a b].", "split.", "exact b.", "exact a."],
    "peano": ["intro A : prop.", "intro B : prop.", "intro h : (and A B).", "show A by and_el."],
}
LONG_FILES = {
    "Long.lean": "theorem t{n} (a b : Nat) : a + b + {n} = {n} + b + a := by omega\n",
    "Long.v": "Lemma t{n} a b : a + b + {n} = {n} + b + a. Proof. lia. Qed.\n",
}


def problem(prover: str, number: int) -> Problem:
    theory = "propositional-logic" if prover == "peano" else None
    return Problem.from_statement(prover, STATEMENTS[prover].format(n=number), theory=theory)


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started) * 1000


def episode(prover: str, number: int) -> list[float]:
    """Milliseconds to open, and for each step."""
    started = time.perf_counter()
    with ProofEnv(problem(prover, number)) as env:
        times = [(time.perf_counter() - started) * 1000]
        times += [timed(env.step, Action.run_tactic(tactic)) for tactic in PROOFS[prover]]
        assert env.proved, env.render()
    return times


def megabytes() -> float:
    """Of this process and its provers, without the files that they map."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    memories = [each.memory_info() for each in family]
    return float(sum(each.rss - getattr(each, "shared", 0) for each in memories)) / 2**20


def latency() -> None:
    print("| Prover | Open | Tactic | Last tactic, with the kernel | Proof | Cold | Ratio |")
    for prover in ("lean", "coq"):
        with ProofEnv(problem(prover, 0)) as env:
            env.step(Action.run_tactic(*PROOFS[prover]))
            text = env.dump_proof()
        assert compile_cold(prover, text)
        rows, colds = [], []
        # In turns, so that a change in the machine's load meets both alike.
        for turn in range(10):
            rows += [episode(prover, 50 * turn + number) for number in range(50)]
            colds.append(timed(compile_cold, prover, text))
        parts = [[r[0] for r in rows], [t for r in rows for t in r[1:-1]], [r[-1] for r in rows]]
        times = [*map(statistics.median, [*parts, list(map(sum, rows)), colds])]
        cells = " | ".join(f"{each:.2f} ms" for each in times)
        print(f"| {prover} | {cells} | {times[-1] / times[-2]:.0f} |")


def peano() -> None:
    problems = [problem("peano", number) for number in range(5000)]
    actions = [Action.run_tactic(tactic) for tactic in PROOFS["peano"]]

    def prove_all() -> None:
        for each in problems:
            with ProofEnv(each) as env:
                assert [env.step(action) for action in actions][-1].done

    milliseconds = statistics.median(timed(prove_all) for _ in range(5))
    rate = 1000 * len(problems) * len(actions) / milliseconds
    print(f"Peano: {rate:,.0f} steps a second, with opening and the kernel's check")

    # With no statements there is no work. An episode enters the engine to open, and once a step.
    idle = Searches(Theory.load("groups").engine, [], SearchSettings().to_json(), True)
    calls = len(problems) * (1 + len(actions))
    entering = statistics.median(
        1000 * timeit.timeit(partial(idle.advance, 1), number=calls) for _ in range(5)
    )
    print(
        f"Peano: a call into the engine takes {1000 * entering / calls:.2f} µs, "
        f"and all of them {entering / milliseconds:.1%} of that time"
    )

    statement = "[('a : nat) -> ('b : nat) -> (= (* 'a 'b) (* 'b 'a))]"
    env = ProofEnv(Problem.from_statement("peano", statement, theory="nat-mul"), max_steps=10)
    choose, started = random.Random(0).choice, time.perf_counter()
    for _ in range(20_000):
        if env.step(Action.run_tactic(choose(env.moves()))).done:
            env.reset()
    print(
        f"Peano: {20_000 / (time.perf_counter() - started):,.0f} random moves a second, listed too"
    )


def long_files() -> None:
    for name, template in LONG_FILES.items():
        with tempfile.TemporaryDirectory() as folder:
            path, imports = Path(folder, name), "Require Import Lia.\n" * name.endswith(".v")
            path.write_text(imports + "".join(template.format(n=n) for n in range(300)))
            numbers = (298, 299, 10, 297)
            times = [
                timed(lambda p: ProofEnv(p).close(), Problem.from_file(path, f"t{n}"))
                for n in numbers
            ]
        opened = ", ".join(f"t{n} {each:,.1f} ms" for n, each in zip(numbers, times, strict=True))
        print(f"{name}, 300 theorems, opened in this order: {opened}")


def memory_levels(prover: str) -> list[str]:
    levels = []
    for number in range(1, 5001):
        episode(prover, number)
        if number % 1000 == 0:
            levels.append(f"{megabytes():.0f}")
    return levels


def memory() -> None:
    for prover in STATEMENTS:
        # In a process of its own, which holds no other prover.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            levels = process.submit(memory_levels, prover).result()
        print(f"{prover}: MB in all after each 1,000 of 5,000 episodes: {', '.join(levels)}")


def pool() -> None:
    for prover in STATEMENTS:
        earlier, most, started = set(psutil.Process().children()), 0, time.perf_counter()
        with ProofEnvPool([problem(prover, n) for n in range(200)], max_parallel_envs=4) as many:
            for tactic in PROOFS[prover]:
                many.step([Action.run_tactic(tactic)] * len(many))
                new = set(psutil.Process().children()) - earlier
                most = max(most, sum(each.name() != "sh" for each in new))
            seconds, proved = time.perf_counter() - started, sum(map(bool, many.dump_proof()))
        print(
            f"{prover}: {proved} of 200 proved in lockstep on {most} processes in {seconds:.1f} s"
        )


def main() -> None:
    parts = {each.__name__: each for each in (latency, peano, memory, long_files, pool)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"default: all of {', '.join(parts)}")
    names = parser.parse_args().parts or parts
    if unknown := [name for name in names if name not in parts]:
        parser.error(f"there is no part `{unknown[0]}`")
    for name in names:
        parts[name]()


if __name__ == "__main__":
    main()
