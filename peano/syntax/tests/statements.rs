//! Statements are read against a theory, and printed in a form that reads back.

use peano_syntax::{Document, Origin, Printer, Theory, parse_statement};

const ONE_SORT: &str = "n : type. = : [n -> n -> prop]. z : n. bag : type. empty : bag.
    of_relation : [[n -> n -> prop] -> prop]. of_set : [[n -> prop] -> prop].";
const ANY_SORT: &str = "= : [('t : type) -> 't -> 't -> prop]. n : type. z : n. s : [n -> n].";

/// The canonical form of `statement`, or the error's message.
fn canonical(theory: &str, statement: &str) -> Result<String, String> {
    let Theory { mut env, signature, .. } =
        Document::from_text("t.p", theory).into_theory().unwrap();
    let term = parse_statement(&mut env, &signature, Origin::start_of("s"), statement, 0);
    Ok(Printer::new(&env, &signature).show(term.map_err(|error| error.message)?))
}

#[test]
fn equality_on_one_sort_prints_as_it_is_written() {
    for statement in ["(= z z)", "(of_relation =)", "(of_set (= z))", "(= bag empty empty)"] {
        assert_eq!(canonical(ONE_SORT, statement).unwrap(), statement);
    }
    assert_eq!(canonical(ONE_SORT, "(= n z z)").unwrap(), "(= z z)");
}

#[test]
fn equality_outside_its_sort_is_a_type_error() {
    for statement in ["(= empty empty)", "(= z empty)"] {
        let error = canonical(ONE_SORT, statement).unwrap_err();
        assert!(error.starts_with("`=` is declared on `n` only, but `empty` has type `bag`"));
    }
}

#[test]
fn quoted_names_that_are_never_bound_are_quantified_outermost() {
    for (implicit, explicit) in [
        ("(= 'x z)", "[('a : n) -> (= 'a z)]"),
        ("[(= 'y 'x) -> (= (s 'x) 'y)]", "[('a : n) -> ('b : n) -> (= 'a 'b) -> (= (s 'b) 'a)]"),
        ("[('x : n) -> (= 'x 'y)]", "[('a : n) -> ('b : n) -> (= 'b 'a)]"),
        ("['p -> 'q -> 'p]", "[('A : prop) -> ('B : prop) -> 'A -> 'B -> 'A]"),
    ] {
        assert_eq!(canonical(ANY_SORT, implicit).unwrap(), explicit);
        assert_eq!(canonical(ANY_SORT, explicit).unwrap(), explicit);
    }
}

#[test]
fn an_implicit_parameter_needs_a_type_that_can_stand_outermost() {
    for (statement, cause) in [
        ("(= 'a 'a)", "cannot tell the type of `'a`"),
        ("[('t : type) -> ('x : 't) -> (= 'x 'y)]", "the type of `'y` has a variable"),
        ("(s 'a)", "expected a proposition"),
        ("(= a z)", "`a` is not declared"),
    ] {
        let error = canonical(ANY_SORT, statement).unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn a_name_prints_as_it_was_declared_whichever_way_its_accent_is_typed() {
    let spellings = ["\u{e9}t\u{e9}", "e\u{301}te\u{301}"];
    for declared in spellings {
        for typed in spellings {
            assert_eq!(canonical(&format!("{declared} : prop."), typed).unwrap(), declared);
        }
    }
}
