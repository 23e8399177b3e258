"""Checks whole Lean proofs, and prints one JSON line a row, in order.

A row has `name`, `formal_statement`, `proof` (which may be a model's raw answer) and perhaps
`header`. A result has `name`, `valid`, `error`, `seconds` and `status`: valid, invalid, timeout, or
error if the proof could not be judged. Then `valid` is null, and the command exits 1.

example:
  lemmata verify answers.jsonl --project mathlib-project --timeout 30
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from lemmata._peano import InputError
from lemmata.cli.lean_options import add_verifier_options
from lemmata.rl.problems import decoded_json, read_json_text, read_problems
from lemmata.rl.verifier import Verifier


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.jsonl", help="or - for standard input")
    add_verifier_options(parser)


def run(options: argparse.Namespace) -> int:
    rows = read_problems(_text(options.file), options.file)
    if not rows:
        raise InputError(f"{options.file} holds no row")
    for problem, row in rows:
        if "proof" not in row:
            raise InputError(f"{options.file}: `{problem.name}` has no `proof`, only {list(row)}")
    counts: Counter[str] = Counter()
    with Verifier(
        jobs=options.jobs,
        timeout=options.timeout,
        project=options.project,
        axioms=options.axiom,
        memory_mb=options.memory,
        sandbox=options.sandbox,
    ) as verifier:
        verdicts = verifier.verify_many((problem, problem.proof or "") for problem, _ in rows)
        for (problem, _), (status, error, seconds) in zip(rows, verdicts, strict=True):
            counts[status] += 1
            valid = None if status == "error" else status == "valid"
            result = {"name": problem.name, "valid": valid, "error": error}
            print(json.dumps(result | {"seconds": round(seconds, 4), "status": status}), flush=True)
    print(", ".join(f"{count} {status}" for status, count in counts.items()), file=sys.stderr)
    return 1 if counts["error"] else 0


def _text(file: str) -> str:
    if file == "-":
        return decoded_json(sys.stdin.buffer.read(), file)
    return read_json_text(Path(file).expanduser())
