import pytest

from lemmata import InputError, Theory
from lemmata.logic.statement_files import NamedStatement, read_statements

NUMBERS = Theory.load("nat-add")


def test_the_derived_theories_lack_what_they_should():
    def missing(smaller, larger):
        return set(Theory.load(larger).premises) - set(Theory.load(smaller).premises)

    assert missing("groups-general", "groups") == {"op_comm"}
    assert missing("nat-add", "nat-mul") == {"*_z", "*_s"}
    multiplication = Theory.load("nat-mul")
    everything = read_statements(multiplication.statement_sets[0], multiplication)
    kept = read_statements(NUMBERS.statement_sets[0], NUMBERS)
    assert kept == [statement for statement in everything if "*" not in statement.text]


def test_premises_default_to_the_rules_and_equality():
    assert NUMBERS.premises == ["eq_refl", "eq_symm", "rewrite", "+_z", "+_s", "nat_ind"]


def test_a_theory_travels_with_its_imports(tmp_path):
    (tmp_path / "base.p").write_text("rain : prop. /* no final newline */")
    (tmp_path / "top.p").write_text('import "base.p". import "base.p". soaks : [rain -> rain].')
    theory = Theory.load(tmp_path / "top.p")
    (tmp_path / "base.p").unlink()
    assert Theory.from_record(theory.record()).premises == ["soaks"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("nat : type.\nz : nut.", r"own.p:2:5: `nut` is not declared; did you mean `nat`"),
        ("nat : type\nz : nat.", r"own.p:2:1: expected `\.`, found `z`"),
        ("t : type.\nz : t.\nbad : (z z).", r"own.p:3:10: `z` has type `t`, so it takes no"),
        ("p : prop.\ntheorem t : [p -> p -> p] { halt. }", r"own.p:2:9: the goal .* still open"),
        ("p : [‘a -> prop].", r"U\+2018.*straight quote"),  # noqa: RUF001
        ("p : " + "(" * 50_000, "nested deeper than the limit"),
        ("", "declares nothing"),
    ],
    ids=range(7),
)
def test_a_bad_theory_is_refused_with_its_cause(theory_from, source, cause):
    with pytest.raises(InputError, match=cause):
        theory_from(source)


def test_unknown_theories_and_premises_are_named():
    with pytest.raises(InputError, match="unknown theory `group`; did you mean `groups`"):
        Theory.load("group")
    with pytest.raises(InputError, match=r"cannot read absent\.p"):
        Theory.load("absent.p")
    with pytest.raises(InputError, match=r"`nat_idn` is not declared.*did you mean `nat_ind`"):
        Theory.load("nat-add", ["nat_idn"])
    with pytest.raises(InputError, match="`nat` is a type"):
        Theory.load("nat-add", ["nat"])


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("(s z)", "expected a proposition"),
        ("(= a z)", "`a` is not declared"),
        ("(= 'a 'a)", "cannot tell the type of `'a`"),
        ("(= z (s s))", "expected a term of type `nat`"),
        ("(= z z) z", "expected nothing more"),
        ("", "expected a term"),
    ],
)
def test_a_bad_statement_is_refused_with_its_cause(statement, cause):
    with pytest.raises(InputError, match=cause):
        NUMBERS.canonical(statement)


def test_statements_equal_up_to_renaming_have_one_form():
    first = NUMBERS.canonical("[(x : nat) -> [('y : nat) → (= x 'y)]].")
    assert first == NUMBERS.canonical("[('y : nat) -> ('x : nat) -> (= nat 'y 'x)]")
    assert first != NUMBERS.canonical("[('y : nat) -> ('x : nat) -> (= 'x 'y)]")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_statement_files_as_people_save_them(tmp_path, encoding, newline):
    lines = [
        "# Théorèmes",
        "",
        "2.01. (= z z).",
        "my é name.\t(= (s z)\xa0z) /* a. b */",
        "(= z z) ",
    ]
    (tmp_path / "set").write_bytes(newline.join(lines).encode(encoding))
    assert read_statements(tmp_path / "set", NUMBERS) == [
        NamedStatement("2.01", "(= z z)"),
        NamedStatement("my é name", "(= (s z) z)"),
        NamedStatement("line 5", "(= z z)"),
    ]


def test_a_latin_1_file_loads_unless_a_name_would_be_garbled(tmp_path):
    (tmp_path / "set").write_text("# Théorèmes\none. (= z z) /* é */", "latin-1")
    assert read_statements(tmp_path / "set", NUMBERS) == [NamedStatement("one", "(= z z)")]
    (tmp_path / "set").write_text("zéro. (= z z)", "latin-1")
    with pytest.raises(InputError, match=r"set:1:2: .*save the file as UTF-8"):
        read_statements(tmp_path / "set", NUMBERS)


@pytest.mark.parametrize(
    "first",
    ["a. (= (s z) z).", "(= z z).", "a. (= zz z) .", "1.1. [('a : nat) → (= 'a z)].", "a. p."],
)
def test_two_statements_on_a_line_are_refused(tmp_path, theory_from, first):
    theory = theory_from(f"{NUMBERS.source}\np : prop.")
    (tmp_path / "set").write_text(
        f"(1) [Kleene 52]. (see 2). z. 3. p\n{first} b. (= z z).", "utf-8"
    )
    with pytest.raises(InputError, match=r"^[^\n]*set:2:1: this line holds two statements[^\n]*$"):
        read_statements(tmp_path / "set", theory)


def test_all_bad_lines_are_reported_together(tmp_path):
    (tmp_path / "set").write_text("a. (= z y)\nb. (= z z)\nb. (= z z)\né. (= z\n")
    with pytest.raises(InputError) as caught:
        read_statements(tmp_path / "set", NUMBERS)
    for place in ("set:1:9: `y`", "set:3:1: the name `b`", "set:4:8: expected"):
        assert place in str(caught.value)
    (tmp_path / "set").write_text("# nothing\n")
    with pytest.raises(InputError, match="no statement"):
        read_statements(tmp_path / "set", NUMBERS)
