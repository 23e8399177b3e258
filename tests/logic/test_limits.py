"""Files far past real use are refused, by name of the limit. None crashes or hangs."""

import re

import pytest

from lemmata._peano import InputError, check_file

NUMBERS = "= : [('t : type) -> 't -> 't -> prop]. n : type. z : n. s : [n -> n]. f : [n -> n -> n]."
TWICE = "(lambda (g : [n -> n], x : n) (g (g x)))"


def numeral(depth):
    return "(s " * depth + "z" + ")" * depth


def chain(first, step, count):
    return first + "".join(step.format(old=n, new=n + 1) for n in range(count))


def messages(tmp_path, text):
    (tmp_path / "file.p").write_text(NUMBERS + text)
    verdicts, errors = check_file(tmp_path / "file.p")
    return [*errors, *(error for _, error in verdicts if error)]


DOUBLING = chain("let x0 : n = z. ", "let x{new} : n = (f x{old} x{old}). ", 80)
TOWER = chain(
    f"two : [[n -> n] -> n -> n] = {TWICE}. g0 : [n -> n] = s. ",
    "g{new} : [n -> n] = (two g{old}). ",
    40,
)
JOIN = "r : [n -> n -> prop]. q : prop. " + "".join(f"c{i} : n. " for i in range(30))
JOIN += "".join(f"f{i}_{j} : (r c{i} c{j}). " for i in range(30) for j in range(i + 1, 30))
JOIN += "rule : [" + "".join(f"(r 'a{i} 'a{i + 1}) -> " for i in range(12)) + "(r 'a12 'a0) -> q]."
TOO_MUCH = {
    "brackets": (f"x : n = {numeral(20_000)}.", "nested deeper"),
    "blocks": ("verify v {" + "have (= z z) {" * 20_000 + "}" * 20_001, "nested deeper"),
    "arrow": ("x : [" + "n -> " * 20_000 + "n].", "nested deeper"),
    "definitions": (f"{DOUBLING} theorem t : (= x80 z) {{ }}", "term size"),
    "local definitions": (
        f"verify v {{ {DOUBLING} show (= x80 (f x79 x79)) by eq_refl. }}",
        "term size",
    ),
    "tower": (f"{TOWER} theorem t : (= (g40 z) z) {{ }}", "limit on"),
    "matches": (JOIN + "theorem t : q { apply rule. }", "matches a step"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_past_a_limit_comes_a_refusal_that_spares_later_theorems(tmp_path, name):
    text, cause = TOO_MUCH[name]
    (tmp_path / "file.p").write_text(f"{NUMBERS}{text}\ntheorem later : (= z z) {{ }}")
    verdicts, errors = check_file(tmp_path / "file.p")
    assert re.search(cause, [*errors, *(error for _, error in verdicts if error)][0])
    assert verdicts[-1] == ("later", None)


def test_a_huge_file_and_an_endless_one_are_refused(tmp_path):
    with (tmp_path / "huge.p").open("wb") as file:
        file.truncate(2**33)
    for path in (tmp_path / "huge.p", "/dev/zero"):
        with pytest.raises(InputError, match="64 MB"):
            check_file(path)


def test_a_numeral_of_depth_2000_is_real_use(tmp_path):
    big = numeral(2000)
    text = f"ax : [('a : n) -> (= (f 'a z) 'a)]. big : n = {big}.\n"
    text += f"theorem t : (= (s (f big z)) (s {big})) {{ suffices (= (s big) (s big)) by ax. }}"
    assert messages(tmp_path, text) == []


def test_the_sort_of_an_implicit_parameter_may_show_only_later(tmp_path):
    text = "ex : [('t : type) -> ['t -> prop] -> prop].\n"
    text += "intro_ex : [(x : 't) -> ('p : ['t -> prop]) -> ('p x) -> (ex 't 'p)].\n"
    text += "elim_ex : [(g : (ex 't 'p)) -> [(x : 't) -> ('p x) -> 'q] -> 'q]."
    assert messages(tmp_path, text) == []
