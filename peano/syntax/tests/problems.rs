//! Goals in Peano files, and the files that any text can import.

use peano_syntax::Document;

#[test]
fn an_open_goal_is_no_premise_and_no_part_of_the_source() {
    let text = "p : prop. q : prop. given : q.\ntheorem hard : p { }\ntheorem easy : q { }\n";
    assert!(Document::from_text("t.p", text).into_theory().is_err());
    let theory = Document::from_text("t.p", text).into_problem().unwrap();
    let goals = theory.goals.iter().map(|goal| (&*goal.name, &*goal.text, goal.is_open));
    assert_eq!(Vec::from_iter(goals), [("hard", "p", true), ("easy", "q", false)]);
    assert_eq!(theory.source, text.replace("theorem hard : p { }\n", ""));
    assert!(theory.signature.get("hard").is_none());

    for more in ["theorem t : p { apply hard. }", "theorem t : r { }", "theorem hard : q { }"] {
        assert!(Document::from_text("t.p", &format!("{text}{more}")).into_problem().is_err());
    }
}

#[test]
fn the_standard_files_stand_together_and_are_part_of_the_source() {
    let imports =
        ["logic", "list", "nat", "bool"].map(|name| format!("import \"std/{name}.p\".\n"));
    let text = imports.concat()
        + "theorem t : (Exists nat (lambda ('n : nat) (= (length nil) 'n))) {
            show (= (length nil) z) by length_1.
            show (Exists nat (lambda ('n : nat) (= (length nil) 'n))) by Exists_intro.
        }";
    let theory = Document::from_text("t.p", &text).into_theory().unwrap();
    assert!(theory.warnings.is_empty(), "{}", theory.warnings[0]);
    assert!(!theory.source.contains("import \""));
    assert!(Document::from_text("t.p", &theory.source).into_theory().is_ok());
    assert!(Document::from_text("t.p", "import \"std/set.p\".").into_theory().is_err());
}
