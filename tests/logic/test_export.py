import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, lemmata, program
from provers import PROVERS, assert_accepted, compile_with, exported

from lemmata import InputError, Theory, prove
from lemmata._peano import Engine
from lemmata.logic.scripts import Theorem, peano_file
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.results import proofs_of
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

pytestmark = [pytest.mark.slow]
each_prover = pytest.mark.parametrize("prover", PROVERS)
ACCEPTED = sorted((ROOT / "tests" / "conformance" / "accept").glob("*.p"))
EQUALITY = "= : [('t : type) -> 't -> 't -> prop].\n"


@each_prover
@pytest.mark.parametrize("path", ACCEPTED, ids=lambda path: path.stem)
def test_the_corpus(prover, path, tmp_path):
    assert_accepted(prover, Engine.from_file(path, None).source, tmp_path)


@each_prover
def test_found_proofs(prover, any_theory, tmp_path):
    statements = list(new_conjectures(any_theory, None, 120, seed=1))
    results = search(any_theory, statements, SearchSettings(expansions=60), None)
    proofs = {proof.statement: proof for result in results for proof in proofs_of(result)}
    theorems = [Theorem("t", proof.statement, proof.script) for proof in proofs.values()]
    assert assert_accepted(prover, peano_file(any_theory, theorems[:60]), tmp_path) > 10


@each_prover
def test_a_statement_swapped_for_a_false_one_is_refused_by_all(prover, tmp_path):
    theory, true = Theory.load("nat-add"), "[('a : nat) -> (= (+ z 'a) 'a)]"
    script = prove(theory, true).proof
    with pytest.raises(InputError):
        exported(prover, peano_file(theory, [Theorem("t", true.replace("'a)]", "z)]"), script)]))
    declarations, text = exported(prover, peano_file(theory, [Theorem("t", true, script)]))
    statement = declarations[-1].type
    assert statement.endswith("plus z a = a")
    swapped = text.replace(f"t : {statement}", f"t : {statement[:-1]}z")
    assert swapped != text and compile_with(prover, swapped, tmp_path).returncode != 0


@each_prover
def test_names_that_are_reserved_or_cannot_be_spelt(prover, tmp_path):
    reserved = [path.read_text().split() for path in ROOT.glob("peano/syntax/src/export/*.txt")]
    names = "+ plus plus_1 * 0 n0 é u00E9 - -- a-b a_b x' 'y <= ! $ a b h A nat S O I true False id"
    names = dict.fromkeys([*names.split(), *reserved[0], *reserved[1]])
    del names["eq_refl"]
    source = EQUALITY + "t : type.\n" + "".join(f"let {name} : t.\n" for name in names)
    source += "".join(
        f"theorem t{n} : [(v : t) -> (= v {name}) -> (= {name} v)] "
        f"{{ intro v : t. intro e : (= v {name}). show (= {name} v) by eq_symm. }}\n"
        for n, name in enumerate(names)
    )
    source += "partly : [(p : [t -> prop]) -> (= a b) -> (p a) -> (p b)] = (rewrite t a b).\n"
    assert assert_accepted(prover, source, tmp_path) == len(names)
    renamed = {each.original: each.name for each in exported(prover, source)[0]}
    assert len(set(renamed.values())) == len(renamed) and renamed["plus"] == "plus"


def test_the_list_of_leans_keywords_is_complete(tmp_path):
    listing = "(Lean.Parser.getTokenTable (← Lean.getEnv)).values.forM fun t => IO.println t"
    (tmp_path / "T.lean").write_text(f"import Lean\n#eval show Lean.CoreM Unit from do {listing}")
    said = subprocess.check_output([program("lean", "Lean 4"), tmp_path / "T.lean"], text=True)
    keywords = {word for word in said.split() if word.isidentifier() and word.isascii()}
    listed = Path(ROOT, "peano/syntax/src/export/lean_reserved.txt").read_text().split()
    assert "theorem" in keywords and keywords <= set(listed)


@each_prover
def test_shared_facts_and_deep_numerals_stay_small(prover, tmp_path):
    source = EQUALITY + "t : type. z : t. s : [t -> t].\n"
    source += "".join(f"p{n} : prop. " for n in range(61))
    source += "".join(f"r{n} : [p{n} -> p{n} -> p{n + 1}].\n" for n in range(60))
    steps = "".join(f"show p{n + 1} by r{n}. " for n in range(60))
    source += f"theorem doubling : [p0 -> p60] {{ intro h : p0. {steps} }}\n"
    numeral = "(s " * 2000 + "z" + ")" * 2000
    source += f"theorem deep : (= {numeral} {numeral}) {{ }}"
    assert assert_accepted(prover, source, tmp_path) == 2
    assert len(exported(prover, source)[1]) < 50_000


def test_the_command(tmp_path):
    printed = lemmata("export", "--to", "coq", ACCEPTED[0])
    assert printed.stdout == exported("coq", ACCEPTED[0].read_text())[1]
    refused = lemmata("export", "--to", "lean", ROOT / "tests/conformance/reject/liar.p")
    assert (refused.returncode, refused.stdout) == (1, "") and "liar.p:" in refused.stderr


def test_a_run_directory_stands_for_its_library(tmp_path):
    run = ROOT / "tests" / "fixtures" / "run-v1"
    printed = lemmata("export", "--to", "lean", run)
    assert printed.stdout == exported("lean", (run / "library.p").read_text())[1]
    refused = lemmata("export", "--to", "lean", tmp_path)
    assert refused.returncode == 2 and "is no Lemmata run" in refused.stderr
