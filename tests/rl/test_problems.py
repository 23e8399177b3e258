"""Problem sets in their various layouts, and those that a run makes."""

import json
import shutil
import subprocess

import pytest
from conftest import lemmata, program, read

from lemmata import InputError, Theory
from lemmata.logic.scripts import Theorem, peano_file
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.results import proofs_of
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings
from lemmata.rl import LeanProblem, Verifier, load_problems
from lemmata.rl.curriculum import problems_of_run
from lemmata.rl.splits import train_and_test
from lemmata.run.storage.directory import FORMAT, FORMAT_VERSION

HEADER = "import Mathlib\nset_option maxHeartbeats 0\n"
LAYOUTS = [
    {
        "name": "a",
        "split": "valid",
        "header": HEADER,
        "informal_prefix": "/-- Show it. -/\n",
        "formal_statement": "theorem a : let x := 1; x = 1 := by\n",
        "goal": "⊢ True",
    },
    {
        "id": "a",
        "split": "validation",
        "header": HEADER,
        "informal_stmt": "Show it.",
        "formal_statement": "theorem a : let x := 1; x = 1 := sorry",
    },
    {
        "name": "a",
        "split": "valid",
        "informal_prefix": "/-- Show it. -/\n",
        "formal_statement": f"{HEADER}\n/-- Show it. -/\n"
        "theorem a : let x := 1; x = 1 := by\n  sorry",
    },
]


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@pytest.mark.parametrize("row", LAYOUTS)
def test_each_layout_gives_the_same_problem(row, tmp_path):
    (problem,) = load_problems(
        write_rows(tmp_path / "set.jsonl", [row | {"proof": "hidden"}]), "valid"
    )
    assert problem.name == "a" and problem.parts()[0].strip() == HEADER.strip()
    prompt = problem.messages()[0]["content"]
    assert prompt.endswith(f"{HEADER}/-- Show it. -/\ntheorem a : let x := 1; x = 1 := by\n```")


@pytest.mark.slow
def test_a_hugging_face_data_set(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets", reason='pip install ".[datasets]"')
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    (tmp_path / "set").mkdir()
    for split in ("validation", "test"):
        rows = [
            {"id": f"{split}{n}", "formal_statement": f"theorem t : {n} = {n}"} for n in range(3)
        ]
        datasets.Dataset.from_list(rows).to_parquet(tmp_path / "set" / f"{split}.parquet")
    assert [p.name for p in load_problems(tmp_path / "set", "valid")] == [
        f"validation{n}" for n in range(3)
    ]
    with pytest.raises(InputError, match="cannot load the data set `nobody/nothing`"):
        load_problems("nobody/nothing")


@pytest.mark.parametrize(
    ("text", "split", "reason"),
    [
        (None, None, "set.jsonl"),
        ("\n", None, "holds no problem"),
        (
            '{"formal_statement": "True"}\n\n{"statement": "x"}',
            None,
            r"set.jsonl:3: .*\['statement'\]",
        ),
        ('{"formal_statement": 3}', None, "must be a text"),
        ("[3]", None, "row 1: expected a JSON object"),
        ('{"formal_statement": "True", "split": "test"}', "tets", "did you mean `test`"),
    ],
)
def test_a_set_that_does_not_load_is_an_error(text, split, reason, tmp_path):
    if text is not None:
        (tmp_path / "set.jsonl").write_text(text)
    with pytest.raises(InputError, match=reason):
        load_problems(tmp_path / "set.jsonl", split)


def test_a_byte_of_another_encoding_is_not_replaced(tmp_path):
    path, row = tmp_path / "rows.jsonl", "\n{{\"formal_statement\": \"'{}' = 'è'\"}}"
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_text(row.format("\ufffd"), encoding=encoding)
        assert load_problems(path)[0].formal_statement == "'\ufffd' = 'è'"
    path.write_text(row.format("é"), encoding="latin-1")
    with pytest.raises(InputError, match=r"rows\.jsonl:2:24: .*not UTF-8"):
        load_problems(path)


def test_held_out_statements_are_never_trained_on():
    plain = [LeanProblem(f"a{n}", f"theorem a{n} : {n} = {n} := by") for n in range(200)]
    train, test = train_and_test(plain, None, None)
    assert 5 <= len(test) <= 40 and sorted(train + test, key=plain.index) == plain
    copy = LeanProblem("copy", "theorem copy :\n  7 = 7 := sorry", split="test")
    assert train_and_test([*plain, copy], None, None) == (plain[:7] + plain[8:], [copy])


@pytest.fixture(scope="module")
def verifier():
    program("lean", "Lean 4")
    with Verifier(jobs=1) as shared:
        yield shared


HELPER = "theorem helper : True := trivial\n"


@pytest.mark.parametrize(
    ("before", "posed", "after"),
    [
        (HELPER, "def t : Empty := by\n  exact?", ""),
        (HELPER, "@[simp,\n  grind .] theorem t : 1 = 2 := by", ""),
        (HELPER, "@[simp,\n  grind .]\ntheorem other : 1 = 2 := by", ""),
        (HELPER, "include h in theorem other : 1 = 2 := by", ""),
        (HELPER, "example : 1 = 2 := by", ""),
        ("", "theorem t : 1 = 2 := by sorry", "\ntheorem u : True := trivial"),
        ("", "theorem t : 1 = 2 := by simp", "\ntheorem u : True := trivial"),
        ("", "theorem A.t : 1 = 2 := sorry", "\ntheorem u : True := sorry"),
        ("abbrev n : Nat := sorry\n", "theorem other : n = 2 := sorry", ""),
        ("def n := 2\n", "theorem other : n = 2 := rfl", "\nattribute [local instance] n"),
        ("", "theorem t : 1 = 2 := sorry", "\ntheorem A.t : True := sorry"),
        ("axiom c : False\n", "def t : Nat := 2", ""),
        ("def end? := 1\n", "theorem t : 1 =\n  end? := sorry", ""),
        ("", "theorem t : P\n  open Nat\n  in 2 := sorry", "\nend"),
        ("variable (h : 1 = 2)\n", "include h in\ntheorem t : 2 = 1 := by", ""),
        (HELPER, "open Nat\n  List\nin\nattribute [simp] helper in\ntheorem t : 1 = 2", ""),
        (HELPER, "  open Nat in\n  @[simp] private\n  nonrec\n  theorem t : 1 = 2", ""),
    ],
)
def test_the_declaration_that_is_posed(before, posed, after):
    header, statement = LeanProblem("t", before + posed + after).parts()
    assert (header.strip(), statement) == (before.strip(), posed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (f"{HELPER}example : 1 = 2 := by\n  simp", "none is unfinished"),
        ("theorem helper : True := sorry\ntheorem t : 1 = 2 := by simp", "`helper` is unfinished"),
        ("theorem helper : True := sorry\ntheorem u : 1 = 2 := by simp", "`u` follows"),
        ("def t : True := sorry\ntheorem u : t = t := sorry", "`u` follows"),
        ("def t : Nat → Nat := sorry\nexample : t 2 = 4 := rfl", "`example` follows"),
        ("def t := 2\nexample : t = 3 := by simp", "`example` follows"),
        ("def t : Nat := sorry\ninstance : Fact (t = 3) := sorry", "`instance` follows"),
        ("def t : Nat := sorry\n#guard t == 3", "`#guard` follows"),
        (f"{HELPER}namespace A\nproblem t : 1 = 2 := sorry", "`sorry` follows"),
        (f"{HELPER}namespace A\nproof_wanted t : 1 = 2", "`proof_wanted` follows"),
        (f"{HELPER}axiom t : 1 = 2", "`t` follows"),
        ("def n : Nat := 2\nn = 3", "`n` is a finished definition"),
        ("theorem helper : True := trivial theorem t : 1 = 2 := by", "does not parse"),
    ],
)
def test_an_ambiguous_row_is_refused(verifier, statement, cause):
    problem = LeanProblem("t", statement)
    verdict = verifier.verify(problem, "trivial")
    assert verdict.status == "error" and cause in verdict.error
    assert any(train_and_test([problem], None, None))


def assert_verified(verifier, rows):
    problems = [LeanProblem.from_row(row) for row in rows]
    verdicts = verifier.verify_many((each, each.proof) for each in problems)
    assert [verdict.error for verdict in verdicts] == [None] * len(rows)


def write_run(folder, library, outcomes):
    """A run's files, with one iteration in each file of outcomes."""
    (folder / "run.json").write_text(
        json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION})
    )
    (folder / "library.p").write_text(library)
    for n, (statement, script, source) in enumerate(outcomes):
        row = {"iteration": n, "problem": statement, "proof": script, "source": source}
        row |= {"name": f"row_{n}", "status": "proved" if script else "unknown"}
        row |= {"difficulty": "easy", "proof_features": None, "counterexample": None}
        (folder / f"outcomes_{n}.json").write_text(json.dumps([row]))
    return folder


@pytest.mark.slow
def test_reference_proofs_verify_in_any_theory(any_theory, verifier, tmp_path):
    statements = list(new_conjectures(any_theory, None, 40, seed=0))
    results = search(any_theory, statements, SearchSettings(expansions=60), None)
    proofs = {each.statement: each for result in results for each in proofs_of(result)}
    outcomes = [(each.statement, each.script, "model") for each in list(proofs.values())[:40]]
    rows = list(problems_of_run(write_run(tmp_path, any_theory.source, outcomes), 0.1))
    assert len(rows) == len(outcomes) > 3
    assert_verified(verifier, rows)


@pytest.mark.slow
def test_lemmas_and_definitions_come_along_and_fixed_statements_do_not(verifier, tmp_path):
    source = Theory.load("nat-add").source + "two : nat = (s (s z)). odd : prop. fact : odd."
    (tmp_path / "own.p").write_text(source)
    lemmas = [
        Theorem("first", "(= (+ two z) two)", ["apply +_z."]),
        Theorem("unused", "odd", ["apply fact."]),
        Theorem("second", "(= two (+ two z))", ["suffices (= two two) by first."]),
    ]
    library = peano_file(Theory.load(tmp_path / "own.p"), lemmas)
    cites = ("[odd -> (= two (+ two z))]", ["intro h : odd.", "apply second."], "model")
    outcomes = [cites, ("odd", ["apply fact."], "fixed"), ("(= z two)", None, "model"), cites]
    (row,) = problems_of_run(write_run(tmp_path, library, outcomes), 0.1)
    assert "first" in row["proof"] and "unused" not in row["proof"] + row["formal_statement"]
    assert "first" not in row["formal_statement"]
    assert_verified(verifier, [row])
    (tmp_path / "Cold.lean").write_text(f"{row['formal_statement']}\n{row['proof']}")
    assert subprocess.run(["lean", tmp_path / "Cold.lean"], capture_output=True).returncode == 0


@pytest.mark.slow
def test_the_command_on_a_real_run(finished_run, verifier, tmp_path):
    run, _ = finished_run
    rows = list(map(json.loads, lemmata("dataset", run, "--test-share", "0.5").stdout.splitlines()))
    proved = {
        each["problem"] for each in read(run / "outcomes_1.json") if each["proof"] is not None
    }
    assert sorted(row["peano_statement"] for row in rows) == sorted(proved)
    assert {row["split"] for row in rows} == {"train", "test"} and all(
        r["difficulty"] for r in rows
    )
    assert_verified(verifier, rows)

    earlier = shutil.copytree(
        run, tmp_path / "run", ignore=shutil.ignore_patterns("outcomes_1.json")
    )
    fewer = list(problems_of_run(earlier, 0.5))
    assert fewer == rows[: len(fewer)]
    (earlier / "outcomes_1.json").write_text("[{")
    assert "outcomes_1.json is damaged" in lemmata("dataset", earlier).stderr
