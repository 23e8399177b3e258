"""A Coq project gives the environment what it gives `coqc`."""

import pytest
from cases import COQ, coqc_accepts, require, run

from lemmata import InputError
from lemmata.envs import Problem, ProofEnv, list_theorems
from lemmata.envs.coq.project import setup_of


def options_of(text, folder):
    (folder / "_CoqProject").write_text(text)
    return list(setup_of(Problem.from_statement("coq", "True", project=folder)).options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("-Q . A\nIt's.v\n# don't \"\nB.v#-R b B", ["-Q", ".", "A"]),
        (
            '-R it\'s "" -Q "a # b" B\r\n-I a\\b',
            ["-I", "a\\b", "-Q", "a # b", "B", "-R", "it's", ""],
        ),
        ("-arg \"-w '-a -b'\" -arg -noinit", ["-w", "-a -b", "-noinit"]),
        ("-arg -set -arg \"'Default Goal Selector=!'\"", ["-set", "Default Goal Selector=!"]),
        ('-arg "-noglob -dump-glob f -indices-matter" -arg -vos', ["-indices-matter"]),
        ('CAMLFLAGS = -I A.v COQEXTRAFLAGS = "-w -all" -docroot d', ["-w", "-all"]),
        ("-native-compiler no", ["-native-compiler", "no"]),
    ],
)
def test_a_project_file_is_read_as_coq_makefile_reads_it(text, options, tmp_path):
    assert options_of(text, tmp_path) == options


@pytest.mark.parametrize(
    ("text", "reason"), [("-Q .", "middle of `-Q`"), ('-I "a', "never closed")]
)
def test_a_broken_project_file(text, reason, tmp_path):
    with pytest.raises(InputError, match=reason):
        options_of(text, tmp_path)


@pytest.mark.slow
def test_flags_decide_what_is_a_proof(tmp_path):
    require(COQ)
    text = "Axiom c : False.\nLemma t : exists A : Set, A = forall X : Set, X. Admitted."
    (tmp_path / "Demo.v").write_text(text)
    proof = ["exists (forall X : Set, X)", "reflexivity"]
    for flag in ("-impredicative-set", "-type-in-type"):
        (tmp_path / "_CoqProject").write_text(f"-arg {flag}")
        with ProofEnv(Problem.from_file(tmp_path / "Demo.v", "t")) as env:
            assert "axiom `c`" in run(env, "destruct c").info.error_message
            assert run(env, *proof).done
    for flag, reason in [("-indices-matter", r"Demo\.v:2"), ("-nonsense", "refuses.*-nonsense")]:
        (tmp_path / "_CoqProject").write_text(f"-arg {flag}")
        with pytest.raises(InputError, match=reason):
            ProofEnv(Problem.from_file(tmp_path / "Demo.v", "t"))


@pytest.mark.slow
def test_a_project_is_built_used_and_built_again(tmp_path):
    require(COQ)
    folder = tmp_path / "my theories"
    folder.mkdir()
    (tmp_path / "_RocqProject").write_text('-Q "my theories" Demo\n"my theories/Use\'.v"\n')
    (folder / "Use'.v").write_text("""From Demo Require Import Base.
Definition own := two.
Lemma t : Demo.Use'.own = 2. Proof. change (<{ 0 +. 1 }> = 2). reflexivity. Qed.""")
    base = """Declare Custom Entry sums. Definition two := {}.
Notation "<{{ e }}>" := e (e custom sums at level 9).
Notation "x" := x (in custom sums at level 0, x constr at level 0).
Notation "a +. b" := (S (a + b)) (in custom sums at level 5)."""
    problem, mapping = Problem.from_file(folder / "Use'.v", "t"), ["-Q", ".", "Demo"]
    with pytest.raises(InputError, match="coq_makefile -f _RocqProject"):
        ProofEnv(problem)

    assert coqc_accepts(base.format(2), folder / "Base.v", *mapping)
    (theorem,) = list_theorems(folder / "Use'.v")
    with ProofEnv(problem) as env:
        assert [run(env, each).info.progress for each in theorem.tactics] == [
            "StateChanged",
            "Done",
        ]
        assert coqc_accepts(env.dump_proof(), folder / "Use'.v", *mapping)

    (folder / "Base.v").write_text("From Demo Require Base. Lemma t : True. Admitted.")
    with pytest.raises(InputError, match="same name as the current one"):
        ProofEnv(Problem.from_file(folder / "Base.v", "t"))

    assert coqc_accepts(base.format(3), folder / "Base.v", *mapping)
    with ProofEnv(problem) as env:
        assert not run(env, "reflexivity").done
