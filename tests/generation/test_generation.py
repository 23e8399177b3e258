"""Generated theories."""

import random

import pytest

from lemmata import Theory, prove
from lemmata.cli.main import main
from lemmata.generation import schemes
from lemmata.generation.independence import axioms
from lemmata.generation.program import BOOL, Program, Symbol
from lemmata.generation.terms import EQUALITY, text
from lemmata.generation.theories import generate
from lemmata.prover.analysis import Analyser
from lemmata.prover.settings import Tuning

ABSURD = {
    "algebra": "[('a : elem) -> ('b : elem) -> (= 'a 'b)]",
    "logic": "[('p : prop) -> 'p]",
    "predicate": "[('a : point) -> ('b : point) -> (p0 'a 'b)]",
    "program": "(= true false)",
}


def test_each_is_a_theory_with_a_model_and_nothing_assumed(tmp_path, capsys):
    assert main(["generate", str(tmp_path), "-n", "15", "--seed", "7"]) == 0
    paths = capsys.readouterr().out.split()
    assert len(paths) == 15
    for theory in map(Theory.load, paths):
        absurd = ABSURD[theory.name.partition("-")[0]]
        assert Analyser(theory, Tuning()).counterexamples([absurd])[0], theory.name
        assert not theory.assumed and not theory.warnings


def test_the_seed_decides_and_no_other_file_is_overwritten(tmp_path, capsys):
    first = list(generate(5, 1))
    assert first == list(generate(7, 1))[:5]
    assert not {text for _, text in first} & {text for _, text in generate(5, 2)}
    (tmp_path / "logic-0-0.p").write_text("mine")
    assert main(["generate", str(tmp_path), "--kinds", "logic"]) == 2
    assert (tmp_path / "logic-0-0.p").read_text() == "mine"
    assert "holds another theory" in capsys.readouterr().err


def test_an_axiom_is_left_out_if_it_follows_from_earlier_ones():
    declarations = [EQUALITY, "t : type.", "e : t.", "f : [t -> t -> t]."]
    swap, unit = ("=", ("f", "'a", "'b"), ("f", "'b", "'a")), ("=", ("f", "'a", ("e",)), "'a")
    mirrored, square = ("=", ("f", ("e",), "'a"), "'a"), ("=", ("f", "'a", "'a"), "'a")
    lines = axioms(declarations, "t", [(swap,), (unit,), (mirrored,), (square,)], 3)
    kept = zip((swap, unit, square), lines, strict=True)
    assert all(text(law) in line for law, line in kept)


def test_every_draw_of_predicates_ends_with_a_theory(theory_from):
    for _, source in generate(150, 0, ["predicate"]):
        assert not theory_from(source).warnings


@pytest.mark.parametrize("seed", range(3))
def test_an_accumulator_means_its_fold_and_the_engine_computes_as_we_do(seed, tmp_path):
    made = [Symbol("end", (), "row"), Symbol("next", (BOOL, "row"), "row")]
    program = Program({BOOL: [Symbol("false", (), BOOL), Symbol("true", (), BOOL)], "row": made})
    draw = random.Random(seed)
    program.define(*schemes.graft(program, "join", draw))
    flipped = ("join", ("flip", "'r"), ("next", "'x", ("end",)))
    branches = [
        schemes.Branch((("end",),), ("end",)),
        schemes.Branch((("next", "'x", "'r"),), flipped),
    ]
    program.define(Symbol("flip", ("row",), "row"), branches)
    program.define(
        *next(filter(None, (schemes.accumulator(program, "onto", draw) for _ in range(20))))
    )
    (tmp_path / "rows.p").write_text(program.text())
    theory = Theory.load(tmp_path / "rows.p")
    meanings = ["(join (flip 'a) 'b)", "(join 'b (flip 'a))"]
    verdicts = Analyser(theory, Tuning()).triage([f"(= (onto 'a 'b) {it})" for it in meanings])
    assert sorted(verdicts) == ["open", "refuted"]
    call = ("onto", *(program.random_value("row", 3, draw) for _ in range(2)))
    assert prove(theory, text(("=", call, program.value(call)))).status == "proved"
