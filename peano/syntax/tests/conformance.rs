//! Every file of the corpus gets its (model-labelled) verdict, with an error on the listed line.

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
        let errors = outcome.err().unwrap_or_default();
        let first_line = errors.iter().filter(|e| e.file.ends_with(file)).map(|e| e.line).min();
        if errors.is_empty() != (expected == "accept") || first_line != line.parse().ok() {
            let shown: Vec<_> = errors.iter().map(ToString::to_string).collect();
            wrong.push(format!("{file}: expected {expected} {line}\n{}", shown.join("\n")));
        }
    }
    assert!(index.lines().count() > 80 && wrong.is_empty(), "{}", wrong.join("\n\n"));
}
