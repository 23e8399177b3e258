"""The tester, the prover and Lean's evaluation agree on random programs."""

import json
import re
from collections import Counter

import pytest
from provers import STANDARD_AXIOMS, compile_with, exported_program
from random_programs import Program, applied, statement_text, substituted

from lemmata import Theory
from lemmata.logic.scripts import Theorem, peano_file
from lemmata.prover.search import refutations, search
from lemmata.prover.settings import SearchSettings

pytestmark = [pytest.mark.slow]
SEEDS = range(4)


def values_in(counterexample):
    """The terms of `... is false for a = [Z], b = S Z`."""
    listed = counterexample.partition(" is false for ")[2].partition("though")[0]
    tokens = re.findall(r"\w+|\S", listed)[::-1]

    def term():
        parts = []
        while tokens and tokens[-1] not in ",)]":
            parts.append(atom())
        return applied(parts[0], parts[1:])

    def items():
        if tokens[-1] == "]":
            tokens.pop()
            return "nil"
        return "cons", term(), items() if tokens.pop() == "," else "nil"

    def atom():
        token = tokens.pop()
        if token == "(":
            return (term(), tokens.pop())[0]
        return items() if token == "[" else token

    values = {}
    while tokens:
        name, _ = tokens.pop(), tokens.pop()
        values[f"'{name}"] = term()
        del tokens[-1:]
    return values


def judged(program, folder, counts):
    """The program's proofs as a Peano file, and ground statements with whether each should hold."""
    (folder / "theory.p").write_text(program.source)
    theory = Theory.load(str(folder / "theory.p"))
    statements = [program.statement(is_ground=number < 12) for number in range(40)]
    texts = [statement_text(*each) for each in statements]
    refuted = refutations(theory, texts)
    results = search(theory, texts, SearchSettings(expansions=20).without_harvest(), None)
    theorems, instances = [], []
    for (scope, equations), text, refutation, result in zip(
        statements, texts, refuted, results, strict=True
    ):
        assert not (refutation and result.found), text
        # Evaluation decides a ground statement, so either the tester or the prover does.
        assert scope or refutation or result.found, text
        cases = []
        if refutation:
            cases = [values_in(refutation.counterexample)]
            assert cases[0].keys() == scope.keys(), refutation.counterexample
        if result.found:
            theorems.append(Theorem("proved", text, result.proof))
            count = 3 if scope else 1
            cases = [{name: program.value(scope[name]) for name in scope} for _ in range(count)]
            counts["induction"] += "induct" in str(result.proof)
        counts[bool(scope), "refuted" if refutation else result.status] += 1
        instances += [
            (statement_text({}, substituted(equations, it)), not refutation) for it in cases
        ]
    return peano_file(theory, theorems), instances


def with_evaluation(source, instances, folder):
    """The export, which also prints whether each instance holds."""
    claims = "".join(f"claim{n} : prop = {text}.\n" for n, (text, _) in enumerate(instances))
    text = exported_program("lean", source + claims, folder).replace("def claim", "abbrev claim")
    # An equality test is classical unless Lean knows how to decide it.
    text = re.sub(r"export (\w+) .*", r"\g<0>\nderiving instance DecidableEq for \1", text)
    decided = ", ".join(f"decide claim{number}" for number in range(len(instances)))
    return text.replace("end Peano", f'#eval IO.println s!"holds {{[{decided}]}}"\nend Peano\nend')


def test_no_two_of_them_disagree(tmp_path):
    counts, parts, expected = Counter(), [], []
    for seed in SEEDS:
        program = Program(seed, 5)
        if "limit'" in exported_program("lean", program.source, tmp_path):
            continue  # Lean cannot run a function that is defined as a limit.
        source, instances = judged(program, tmp_path, counts)
        parts.append(
            f"namespace N{seed}\n{with_evaluation(source, instances, tmp_path)}end N{seed}\n"
        )
        expected.append(instances)
    finished = compile_with("lean", "".join(parts), tmp_path)
    said = finished.stdout + finished.stderr
    assert finished.returncode == 0, said[:2000]

    for instances, line in zip(expected, re.findall(r"^holds (.*)", said, re.M), strict=True):
        assert instances == list(
            zip([text for text, _ in instances], json.loads(line), strict=True)
        )
    audits = re.findall(r"^'.*' (?:does not depend|depends on axioms: \[([^]]*)\])", said, re.M)
    assert len(audits) == counts[False, "proved"] + counts[True, "proved"]
    assert set(re.findall(r"[\w.]+", " ".join(audits))) <= STANDARD_AXIOMS["lean"]
    kinds = [
        (has_variables, status)
        for has_variables in (False, True)
        for status in ("proved", "refuted")
    ]
    assert all(counts[kind] >= 5 for kind in [*kinds, "induction"]), counts
