//! Any text gets its verdicts, and one that holds can be exported.

#![no_main]

use peano_syntax::{Document, Target, export, export_program};

libfuzzer_sys::fuzz_target!(|text: &str| {
    stacker::maybe_grow(64 << 20, 512 << 20, || {
        if let Ok(theory) = Document::from_text("input.p", text).into_theory() {
            export_program(theory.clone(), Target::Lean);
            export_program(theory.clone(), Target::Coq);
            export(theory, Target::Lean);
        }
    });
});
