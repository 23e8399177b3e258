//! Statements are read against a theory, and printed in a form that reads back.

use peano_syntax::{Document, Origin, Printer, Theory, parse_statement};

const ONE_SORT: &str = "n : type. = : [n -> n -> prop]. z : n. bag : type. empty : bag.
    of_relation : [[n -> n -> prop] -> prop]. of_set : [[n -> prop] -> prop].";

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
