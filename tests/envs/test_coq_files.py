"""Coq files as people write them: `Done` must mean that `coqc` accepts the proof."""

import subprocess
from pathlib import Path

import pytest
from cases import COQ, assert_accepted_cold, coqc_accepts, file_of, require, run

from lemmata import InputError
from lemmata.envs import Action, Problem, ProofEnv, Retrieval, list_theorems

STYLES = Path(__file__).with_name("Styles.v")


@pytest.fixture(autouse=True)
def _coq():
    require(COQ)


def proof_of(problem, *steps):
    """The dump, if the steps end in `Done`."""
    with ProofEnv(problem) as env:
        for step in steps:
            if run(env, *step).info.progress == "Failed" or env.done:
                break
        return env.dump_proof() if env.proved else None


@pytest.mark.slow
def test_every_style_is_listed_and_replays(tmp_path):
    theorems = list_theorems(STYLES)
    names = STYLES.read_text().rpartition("(* Listed:")[2].split()[:-1]
    assert [each.name for each in theorems] == names
    dumps = {}
    for name, problem, _, tactics in theorems:
        if tactics is not None:
            assert proof_of(problem, *([each] for each in tactics)), name
            dumps[name] = proof_of(problem, tactics)
            assert dumps[name], name
    assert set(names) - set(dumps) == {"again@44", "by_term"}
    for name in ("before_obligation", "inner", "Sealed.same", "lines"):
        assert coqc_accepts(dumps[name], tmp_path / STYLES.name), name


def test_a_file_is_the_module_that_it_is_named_after(tmp_path):
    text = "Definition two := 3.\nTheorem t : Nat.two = {}.\nProof. reflexivity. Qed.\n"
    (tmp_path / "Nat.v").symlink_to(tmp_path / "Other.v")
    for name, value, is_true in [("Nat.v", 2, False), ("Nat.v", 3, True), ("Other.v", 3, False)]:
        assert coqc_accepts(text.format(value), tmp_path / name) == is_true
        problem = Problem.from_file(tmp_path / name, "t")
        assert bool(proof_of(problem, ["reflexivity"])) == is_true
    with ProofEnv(problem, retrieval=Retrieval(local_only=True)) as env:
        assert [each.name for each in env.step(Action.retrieve()).next_state.premises] == ["two"]


HIDDEN = "Definition two := 3.\n{}\nTheorem t : {}.\nAdmitted.\n"
COMPUTED = "ltac2:(match Env.get [@Nat; @two] with Some r => Control.refine (fun _ => "
COMPUTED += "Env.instantiate r) | None => () end)"


@pytest.mark.parametrize(
    ("header", "term"),
    [
        ("", "Nat.two"),
        ("", "Nat (* apart *) .two"),
        ("Definition mine := Nat\n .two.", "mine"),
        ('Load "{}/Part".', "mine"),
        ('From Ltac2 Require Import Ltac2. Set Default Proof Mode "Classic".', COMPUTED),
    ],
    ids=["step", "comment", "blank", "load", "computed"],
)
def test_a_module_has_its_name_wherever_that_is_used(header, term, tmp_path):
    (tmp_path / "Part.v").write_text("Definition mine := Nat.two.")
    (tmp_path / "Nat.v").write_text(HIDDEN.format(header.format(tmp_path), "True /\\ 0 = 0"))
    with ProofEnv(Problem.from_file(tmp_path / "Nat.v", "t")) as env:
        run(env, "split. 2: {")
        assert run(env, f"pose proof (eq_refl : {term} = 2)").info.progress == "Failed"
        assert run(env, f"pose proof (eq_refl : {term} = 3)", "reflexivity. }", "exact I").done


def test_goals_errors_and_premises_show_the_file_s_name(tmp_path):
    shadow = "Definition old := two. Module M. Definition two := 4."
    problems = []
    for name, goal in [("Goal", "old = 3"), ("Error", "old = 3"), ("Search", "True")]:
        (tmp_path / f"{name}d.v").write_text(HIDDEN.format(shadow, goal))
        problems.append(Problem.from_file(tmp_path / f"{name}d.v", "t"))
    with ProofEnv(problems[0]) as env:
        assert run(env, "unfold old").next_state.goals[0].conclusion == "Goald.two = 3"
    with ProofEnv(problems[1]) as env:
        assert "Errord.two" in run(env, "unfold old; exact I").info.error_message
    with ProofEnv(problems[2], retrieval=Retrieval(local_only=True)) as env:
        found = env.step(Action.retrieve("two")).next_state.premises
        assert "Searchd.two" in [each.name for each in found]


def test_files_that_never_use_their_names_share_what_is_loaded(tmp_path):
    """Each of the four warm processes runs the header once."""
    header, trace, runs = f'Redirect "{tmp_path}/ran" Check 0.', tmp_path / "ran.out", 0
    for name in "abcdefg":
        (tmp_path / f"of_{name}.v").write_text(f"{header}\nLemma of_{name} : True. Admitted.")
        assert proof_of(Problem.from_file(tmp_path / f"of_{name}.v", f"of_{name}"), ["exact I"])
        runs += trace.exists()
        trace.unlink(missing_ok=True)
    assert 1 <= runs <= 4


def test_a_name_that_coqc_refuses_is_refused(tmp_path):
    (tmp_path / "my-file.v").write_text("Lemma t : True. Admitted.")
    (theorem,) = list_theorems(tmp_path / "my-file.v")
    with pytest.raises(InputError, match=r"file's name.*Invalid character '-'"):
        ProofEnv(theorem.problem)


def test_another_encoding_may_stand_in_comments_only(tmp_path):
    text = """Require Import String. Lemma a (* Noël *) : True. Admitted.
Lemma b : "é"%string = "è"%string. Admitted."""
    (tmp_path / "Demo.v").write_text(text, encoding="latin-1")
    assert proof_of(Problem.from_file(tmp_path / "Demo.v", "a"), ["exact I"])
    with pytest.raises(InputError, match=r"Demo\.v:2: .*not UTF-8"):
        ProofEnv(Problem.from_file(tmp_path / "Demo.v", "b"))


def test_a_string_keeps_its_line_ends(tmp_path):
    text = 'Require Import String.\nLemma t : length "\n" = 2.\nProof.\nreflexivity.\nQed.\n'
    (tmp_path / "Demo.v").write_text(text, newline="\r\n")
    (theorem,) = list_theorems(tmp_path / "Demo.v")
    assert proof_of(theorem.problem, theorem.tactics)


@pytest.mark.slow
def test_right_and_wrong_proofs_in_the_library_get_the_verdicts_of_coqc(tmp_path):
    """Each theorem is tried with its own proof, and with its neighbour's."""
    library = subprocess.check_output(["coqc", "-where"], text=True).strip()
    file = Path(library, "theories/Init/Peano.v")
    source, verdicts = file.read_text(), []
    theorems = [each for each in list_theorems(file) if each.tactics][:7]
    assert all(proof_of(each.problem, each.tactics) for each in theorems)
    for theorem, other in zip(theorems[1:], theorems, strict=False):
        before = source[: source.index(theorem.statement)] + theorem.statement
        text = "\n".join([before, *other.tactics, "Qed."])
        verdicts.append(coqc_accepts(text, tmp_path / file.name, "-noinit", "-Q", ".", "Coq.Init"))
        assert bool(proof_of(theorem.problem, other.tactics)) == verdicts[-1], theorem.name
    assert set(verdicts) == {True, False}


def test_a_file_with_sections_and_modules(tmp_path):
    text = """Theorem opening : True. Proof I.
Module Type S. Parameter n : nat. Axiom same : n = n. End S.
Module M <: S.
  Section X.
    Variables (k : nat) (h : k = 1).
    (* Lemma commented : False. *)
    Lemma inner : 1 = k. Proof with auto. symmetry... Defined.
  End X.
  Definition n := 0.
  Lemma same : n = n. reflexivity. Qed.
End M.
Module N := M.
Example defined := 3.
Check broken.
Fact late : True. Admitted.
"""
    path = file_of(COQ, tmp_path, text)
    theorems = list_theorems(path)
    assert [(each.name, each.tactics) for each in theorems] == [
        ("opening", None),
        ("M.inner", ("symmetry...",)),
        ("M.same", ("reflexivity.",)),
        ("late", None),
    ]
    assert run(ProofEnv(theorems[0].problem), "exact I").done
    with ProofEnv(Problem.from_file(path, "inner")) as env:
        assert run(env, *theorems[1].tactics).done
        assert_accepted_cold(COQ, env.dump_proof(), tmp_path)
    with pytest.raises(InputError, match=r"Demo\.v:14: .*broken"):
        ProofEnv(theorems[-1].problem)


def test_a_file_runs_once_in_whatever_order_it_is_opened(tmp_path):
    lemma = 'Redirect "{0}/{1}" Check 0.\nLemma {1} : True. Proof. auto. Qed.\n'
    path = file_of(COQ, tmp_path, "".join(lemma.format(tmp_path, name) for name in "abcde"))
    ran = []
    for name in "cadbd":
        with ProofEnv(Problem.from_file(path, name)) as env:
            assert not run(env, f"exact {name}").done and run(env, "exact I").done
        for trace in sorted(tmp_path.glob("*.out")):
            ran.append(trace.stem)
            trace.unlink()
    assert ran == list("abcd")
