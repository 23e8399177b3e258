//! Annotations that do not fit are dropped with a warning, and the others stay.

use std::path::Path;

use peano_syntax::{Document, Theory};

/// How many `#forward` and `#backward` annotations the rule has.
fn counts(theory: &Theory, rule: &str) -> (usize, usize) {
    let usage = &theory.signature.get(rule).unwrap().usage;
    (usage.forward.len(), usage.backward.len())
}

#[test]
fn a_stale_annotation_is_dropped_alone() {
    let text = "p : prop. rule : [p -> p].\n#backward rule.\n#forward rule (h : q).\n#forward rul.";
    let theory = Document::from_text("t.p", text).into_theory().unwrap();
    assert_eq!(counts(&theory, "rule"), (0, 1));
    let shown: Vec<_> = theory.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(
        shown.iter().map(|warning| warning.lines().next().unwrap()).collect::<Vec<_>>(),
        [
            "t.p:3:20: this annotation is ignored: `q` is not declared",
            "t.p:4:10: this annotation is ignored: `rul` is not declared; did you mean `rule`?",
        ]
    );
}

#[test]
fn a_theory_has_the_annotations_of_its_spliced_source() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("base.p"), "p : prop.\n#backward later.\n#backward never.").unwrap();
    let text = "import \"base.p\". later : [p -> p].";
    let theory = Document::from_text_at(&folder.join("top.p"), text).into_theory().unwrap();
    let rebuilt = Document::from_text("top.p", &theory.source).into_theory().unwrap();
    assert_eq!([counts(&theory, "later"), counts(&rebuilt, "later")], [(0, 1); 2]);
    let [warning] = &theory.warnings[..] else { panic!("{:?}", theory.warnings) };
    assert!(warning.file.ends_with("base.p") && warning.line == 3);
}
