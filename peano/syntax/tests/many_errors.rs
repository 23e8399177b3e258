//! A file may hold thousands of errors. What bounds the work on each must leave it accurate.

use peano_syntax::{Diagnostic, Document};

fn errors(text: &str) -> Vec<Diagnostic> {
    Document::from_text("t.p", text).into_theory().err().unwrap()
}

#[test]
fn only_the_first_fifty_misspellings_are_compared_with_the_declarations() {
    let proof = |n| format!("fact_{n} : p. verify v {{ show p by fcat_{n}. show p by fact_0. }}\n");
    let again = "theorem t : p { apply fcat_0. }";
    let errors = errors(&format!("p : prop. {}{again}", String::from_iter((0..60).map(proof))));
    assert_eq!(errors[49].message, "`fcat_49` is not declared; did you mean `fact_49`?");
    assert_eq!(errors[50].message, "`fcat_50` is not declared");
    assert_eq!(errors[60].message, "`fcat_0` is not declared; did you mean `fact_0`?");
}

#[test]
fn columns_count_characters_along_one_long_line() {
    let errors = errors(&format!("/* é */\n{}", "/*é雨*/ x : y. ".repeat(500)));
    let places = Vec::from_iter(errors.iter().map(|error| (error.line, error.column)));
    assert_eq!(places, Vec::from_iter((0..500).map(|n| (2, 12 + 14 * n))));
    let shown = errors[300].to_string();
    let [_, excerpt, caret] = shown.lines().collect::<Vec<_>>()[..] else { panic!("{shown}") };
    assert_eq!(excerpt.chars().nth(caret.len() - 1), Some('y'));
}

#[test]
fn a_wrong_rewrite_does_not_try_every_equation_on_every_fact() {
    let facts = String::from_iter((0..1500).map(|n| format!("c{n} : n. e{n} : (= z c{n}).\n")));
    let theory = "n : type. = : [n -> n -> prop]. z : n. p : [n -> prop].";
    let errors = errors(&format!("{theory}{facts} verify v {{ show (p c7) by rewrite. }}"));
    assert_eq!(errors[0].message, "no known equation turns a known fact into `(p c7)`");
}

#[test]
fn a_theorem_without_its_closing_brace_ends_at_the_next() {
    let Document { theory, places, .. } =
        Document::from_text("t.p", "p : prop. theorem a : p {\ntheorem b : p { }");
    let texts = places.iter().map(|place| &theory.source[place.outline(&theory).extent]);
    assert_eq!(Vec::from_iter(texts), ["theorem a : p {", "theorem b : p { }"]);
}
