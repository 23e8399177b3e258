"""Valid scripts, changed at random. Whatever the checker still accepts must be true."""

import json
import random
import re

import pytest
from evaluator import MODELS, SORTS, is_true, parse, sort_of

from lemmata import InputError, Theory
from lemmata.logic.scripts import script_text
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.results import proofs_of
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

# Binders keep their names, so that a change of a variable changes the meaning.
WORD = re.compile(r"(?!->)[^\s()\[\]{}.:'>]++(?! :)")
SMALL_TERM = re.compile(r"\([^()\[\]:=]+\)|'\w+(?! :)")


def mutate(rng, statement, script, others):
    """The same change is often made in both, so that many mutants come close to being proofs."""
    if (terms := SMALL_TERM.findall(statement)) and rng.random() < 0.5:
        old, new = rng.choices(terms, k=2)
        spelt = (re.escape(old.replace("'", "")), new.replace("'", ""))
        script = re.sub(
            rf"(?<= ){spelt[0]}(?=[ )])(?! :)", spelt[1], script, count=rng.randrange(3)
        )
        return new.join(statement.rsplit(old, 1)), script
    old, new = rng.choices(WORD.findall(statement.rpartition(":")[2]), k=2)
    lines = script.splitlines() or [""]
    match rng.randrange(5):
        case 0:
            del lines[rng.randrange(len(lines))]
        case 1:
            lines.insert(rng.randrange(len(lines)), rng.choice(others))
        case 2:
            lines.insert(rng.randrange(len(lines) + 1), "halt.")
    share = rng.choice([0.3, 0.7, 1])

    def swap(word):
        return new if word[0] == old and rng.random() < share else word[0]

    return WORD.sub(swap, statement), WORD.sub(swap, "\n".join(lines))


@pytest.mark.parametrize("name", MODELS)
def test_accepted_mutants_are_true(name):
    theory, rng = Theory.load(name), random.Random(0)
    statements = list(new_conjectures(theory, None, 500, seed=2))
    results = search(theory, statements, SearchSettings(expansions=40), None)
    proofs = [(p.statement, script_text(p.script)) for r in results for p in proofs_of(r)]
    lines = [line for _, script in proofs for line in script.splitlines()]
    mutants = set()
    for _ in range(4000):
        statement, script = mutate(rng, *rng.choice(proofs), lines)
        try:
            sort_of(parse(statement), SORTS[name])
            mutants.add((theory.canonical(statement), script))
        except (InputError, AssertionError, KeyError, AttributeError):
            continue
    ordered = sorted(mutants)
    verdicts = zip(ordered, json.loads(theory.engine.check_proofs(ordered, 0.9)), strict=True)
    accepted = {statement for (statement, _), each in verdicts if not isinstance(each, str)}
    false = {statement for statement in dict(ordered) if not is_true(name, statement)}
    assert not accepted & false
    assert len(false) > 20 and len(accepted - dict(proofs).keys()) > 5
