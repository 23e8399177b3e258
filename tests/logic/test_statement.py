import pytest

from lemmata import InputError, Theory

NUMBERS = Theory.load("nat-mul")


def test_the_parts_of_a_statement():
    statement = NUMBERS.statement("[('n : nat) -> (= 'n z) -> ('m : nat) -> (= (* 'm 'n) z)].")
    assert str(statement) == "[('a : nat) -> (= 'a z) -> ('b : nat) -> (= (* 'b 'a) z)]"
    assert statement.variables == (("'a", "nat"), ("'b", "nat"))
    assert (statement.hypotheses, statement.conclusion) == (("(= 'a z)",), "(= (* 'b 'a) z)")
    assert (statement.size, statement.symbols) == (9, {"=", "z", "*"})
    inputs = " -> ".join(map(str, [statement.variables[0], "(= 'a z)", statement.variables[1]]))
    assert NUMBERS.statement(f"[{inputs} -> {statement.conclusion}]") in {statement}


def test_an_arrow_in_a_type_or_under_a_connective_is_no_hypothesis():
    predicate = NUMBERS.statement("[('p : [nat -> prop]) -> ('p z)]")
    assert (predicate.hypotheses, predicate.size) == ((), 2)
    negation = Theory.load("propositional-logic").statement("[('A : prop) -> (not ['A -> 'A])]")
    assert (negation.hypotheses, negation.size) == ((), 4)


def test_what_is_no_proposition_is_refused():
    with pytest.raises(InputError, match="expected a proposition"):
        NUMBERS.statement("(s z)")
