//! Every file of the corpus gets its (model-labelled) verdict, with a message on the listed line.

use std::path::Path;

use peano_syntax::Document;

#[test]
fn corpus_verdicts_hold() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    let index = std::fs::read_to_string(corpus.join("index.tsv")).unwrap();
    let mut wrong = Vec::new();
    for row in index.lines().skip(1) {
        let [file, expected, line, _reason] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("malformed row: {row}");
        };
        let outcome = Document::from_file(&corpus.join(file)).unwrap().into_theory();
        let (verdict, messages) = match outcome {
            Ok(theory) if theory.warnings.is_empty() => ("accept", Vec::new()),
            Ok(theory) => ("warn", theory.warnings),
            Err(errors) => ("reject", errors),
        };
        let first_line = messages.iter().filter(|m| m.file.ends_with(file)).map(|m| m.line).min();
        if verdict != expected || first_line != line.parse().ok() {
            let shown: Vec<_> = messages.iter().map(ToString::to_string).collect();
            wrong.push(format!("{file}: expected {expected} {line}\n{}", shown.join("\n")));
        }
    }
    assert!(index.lines().count() > 80 && wrong.is_empty(), "{}", wrong.join("\n\n"));
}
